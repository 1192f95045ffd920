package io.evenkeel.client;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** The jar's main class. It is compiled for Java 8, which is what many clusters' clients run. */
public final class Launcher {
  private Launcher() {}

  public static void main(String[] arguments) throws Throwable {
    Class<?> main;
    try {
      main = Class.forName("io.evenkeel.client.Main");
    } catch (UnsupportedClassVersionError e) {
      System.err.println(
          "evenkeel: This is Java "
              + System.getProperty("java.version")
              + ", and Evenkeel needs 17 or later: set JAVA_HOME, also in hadoop-env.sh if that"
              + " sets it.");
      System.exit(2);
      return;
    }
    MethodHandles.publicLookup()
        .findStatic(main, "main", MethodType.methodType(void.class, String[].class))
        .invokeExact(arguments);
  }
}
