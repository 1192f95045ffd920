package io.evenkeel.formats.spi;

/** Tells the user how a file is being read. */
public interface Notices {
  /** For what nobody would be surprised by. */
  void say(String message);

  /** For what may not be as the user meant. */
  void warn(String message);
}
