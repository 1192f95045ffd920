package io.evenkeel.common;

import org.jspecify.annotations.Nullable;

/** A fault that the user can fix. Its message names the file, the place and the remedy. */
public final class BadInputException extends RuntimeException {
  public BadInputException(String message) {
    super(message);
  }

  public BadInputException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
