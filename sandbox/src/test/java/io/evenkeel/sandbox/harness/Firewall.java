package io.evenkeel.sandbox.harness;

import java.security.Permission;

/** Keeps a client's JVM from a range of ports, which a real firewall would need root for. */
@SuppressWarnings("removal") // Java 17 has no other way to refuse a program's own connections.
public final class Firewall extends SecurityManager {
  private final int first = Integer.getInteger("firewall.first");
  private final int last = Integer.getInteger("firewall.last");

  /** The command, unable to connect to these ports. */
  public static Command around(Command command, int first, int last) {
    return command
        .env("HADOOP_CLASSPATH", Shell.CHECKOUT.resolve("sandbox/target/test-classes"))
        .env(
            "HADOOP_OPTS",
            "-Djava.security.manager="
                + Firewall.class.getName()
                + " -Dfirewall.first="
                + first
                + " -Dfirewall.last="
                + last);
  }

  @Override
  public void checkConnect(String host, int port) {
    if (port >= first && port <= last) {
      throw new SecurityException("Port " + port + " is closed");
    }
  }

  @Override
  public void checkPermission(Permission permission) {}

  @Override
  public void checkPermission(Permission permission, Object context) {}
}
