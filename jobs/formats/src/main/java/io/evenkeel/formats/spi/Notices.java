package io.evenkeel.formats.spi;

import java.util.List;

/** Tells the user how a file is being read. */
public interface Notices {
  /** For what nobody would be surprised by. */
  void say(String message);

  /** For what may not be as the user meant. */
  void warn(String message);

  /** The columns that a table has, so that a name which is in no input can be refused. */
  default void columns(String table, List<String> names) {}
}
