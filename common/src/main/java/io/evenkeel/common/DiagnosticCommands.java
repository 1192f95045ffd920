package io.evenkeel.common;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** The commands of jcmd, for this JVM. */
public final class DiagnosticCommands {
  private DiagnosticCommands() {}

  /** Returns what it prints. {@code VM.class_hierarchy} is named {@code vmClassHierarchy}. */
  public static String run(String command, String... arguments) throws JMException {
    return (String)
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                command,
                new Object[] {arguments},
                new String[] {String[].class.getName()});
  }
}
