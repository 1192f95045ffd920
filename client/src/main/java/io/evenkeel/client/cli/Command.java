package io.evenkeel.client.cli;

import java.io.IOException;

/** One thing that the command line can do. */
public interface Command {
  CommandSpec spec();

  /** Returns normally on success. Any exception becomes a message and an exit status. */
  void run(Invocation invocation) throws IOException;
}
