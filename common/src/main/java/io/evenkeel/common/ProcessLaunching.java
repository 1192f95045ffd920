package io.evenkeel.common;

/** How this JVM starts processes. */
public final class ProcessLaunching {
  private static final String MECHANISM = "jdk.lang.Process.launchMechanism";

  /** This release warns that the mechanism is to go. */
  private static final int FIRST_JAVA_WITHOUT_VFORK = 25;

  private ProcessLaunching() {}

  /**
   * By default Java starts a helper program that starts the process, which makes a short command
   * cost a fifth more. Only a program's main method may call this, before anything starts a
   * process.
   */
  public static void withoutHelper() {
    if (System.getProperty("os.name").equals("Linux")
        && Runtime.version().feature() < FIRST_JAVA_WITHOUT_VFORK) {
      System.getProperties().putIfAbsent(MECHANISM, "VFORK");
    }
  }
}
