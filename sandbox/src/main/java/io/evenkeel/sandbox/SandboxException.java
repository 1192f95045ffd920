package io.evenkeel.sandbox;

/** A refusal or failure whose message is all that the user needs. */
final class SandboxException extends RuntimeException {
  private final int exitStatus;

  private SandboxException(String message, int exitStatus) {
    super(message);
    this.exitStatus = exitStatus;
  }

  static SandboxException badUsage(String message) {
    return new SandboxException(message, 2);
  }

  static SandboxException failure(String message) {
    return new SandboxException(message, 1);
  }

  int exitStatus() {
    return exitStatus;
  }
}
