package io.evenkeel.common;

/** A fault that ends a job at once, because another attempt would meet it too. */
public final class JobFailedException extends RuntimeException {
  public JobFailedException(String message) {
    super(message);
  }

  public JobFailedException(String message, Throwable cause) {
    super(message, cause);
  }
}
