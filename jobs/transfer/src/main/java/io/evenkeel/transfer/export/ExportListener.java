package io.evenkeel.transfer.export;

import java.io.PrintStream;

/** Receives what an export has to tell its user. Any thread may call it. */
public interface ExportListener {
  /** A warning, or the failure of one file. */
  void warn(String message);

  /** One line of a dry run's plan. */
  void planned(String change);

  /** The stream that takes the bytes if the destination is {@code -}. */
  PrintStream standardOutput();
}
