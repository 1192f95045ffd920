package io.evenkeel.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Shell;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a user can add to the containers: variables, classes, files and options. */
@EndToEnd
class ContainerSettingsIT {
  @Test
  @Tag("long")
  void containersGetWhatTheSettingsName(TestCluster cluster) throws Exception {
    Shell shell = cluster.shell();
    Path krb5 = Files.writeString(shell.path("krb5.conf"), "from this machine\n");
    FileUtil.write(cluster.fs(), cluster.path("trust store"), "from HDFS\n", UTF_8);
    Files.writeString(
        shell.path("tasks"),
        "{ echo \"$MOUNTS|$LD_LIBRARY_PATH\"; cat /proc/$PPID/cwd/files/*;"
            + " tr '\\0' '\\n' </proc/$PPID/cmdline; tr '\\0' '\\n' </proc/$PPID/environ;"
            + " } >'%s'\n".formatted(shell.path("seen")));

    Outcome outcome =
        cluster
            .evenkeel("run", "file://" + shell.path("tasks"), "--results", cluster.path("results"))
            .with("--workers", 1, "--worker-memory", "1g")
            .with("-Devenkeel.container.env.MOUNTS=/a:/a:ro,/b c:$NM_HOST")
            .with("-Devenkeel.container.env.LD_LIBRARY_PATH=/opt/lib")
            .with("-Devenkeel.container.env.HADOOP_COMMON_HOME=/opt/hadoop home")
            .with("-Devenkeel.container.classpath=/opt/tools/*")
            .with("-Devenkeel.container.jars=file://" + jarWithLogSettings(shell))
            .with("-Devenkeel.container.files=file://" + krb5 + "," + cluster.path("trust store"))
            .with(
                "-Devenkeel.container.java-options=-XX:+UseParallelGC -Dgreeting='a b;*'"
                    + " -Dlog4j.configuration=shipped.properties")
            .run()
            .assertSuccess();

    assertThat(outcome.stderr()).doesNotContain("evenkeel.container");
    assertThat(shell.path("seen"))
        .content(UTF_8)
        .containsPattern("^/a:/a:ro,/b c:[\\w.-]+\\|/opt/lib:/opt/hadoop home/lib/native\n")
        .contains("from this machine\nfrom HDFS\n", "\n-Dgreeting=a b;*\n")
        .containsPattern("CLASSPATH=.*:jars/logging.jar:/opt/tools/\\*\n");
    assertThat(cluster.logs(cluster.awaitApplication()).lines())
        .filteredOn("shipped: Hadoop's native library is absent"::equals)
        .hasSize(2);
  }

  @Test
  void aFileThatIsMissingIsRefusedBeforeSubmission(TestCluster cluster) throws Exception {
    Outcome refused =
        cluster
            .evenkeel("start", "-Devenkeel.container.files=/etc/krb5.conf")
            .run()
            .assertStatus(2);

    assertThat(refused.stderr()).contains("evenkeel.container.files", "file:///path");
    assertThat(cluster.applications()).isEmpty();
  }

  private static Path jarWithLogSettings(Shell shell) throws IOException {
    Path jar = shell.path("logging.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry("shipped.properties"));
      out.write(
          """
          log4j.rootLogger=INFO,out
          log4j.appender.out=org.apache.log4j.ConsoleAppender
          log4j.appender.out.layout=org.apache.log4j.PatternLayout
          log4j.appender.out.layout.ConversionPattern=shipped: %m%n
          """
              .getBytes(UTF_8));
    }
    return jar;
  }
}
