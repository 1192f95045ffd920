package io.evenkeel.client.cli;

import java.io.IOException;

/** One thing that the command line can do. */
public interface Command {
  CommandSpec spec();

  /** Returns normally on success. A {@link Failed} carries a failure that has its own report. */
  void run(Invocation invocation) throws IOException;
}
