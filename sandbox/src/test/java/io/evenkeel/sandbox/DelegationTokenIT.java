package io.evenkeel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.Command;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Shell;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Only the client has a keytab, so the containers reach HDFS by its delegation tokens or not at
 * all.
 */
@EndToEnd
@Tag("long")
class DelegationTokenIT {
  private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin/java");

  @Test
  void everyKindOfJobRunsOnAClusterWithKerberos(Shell shell) throws IOException {
    Path hosts = shell.path("hosts");
    Path jars = Installation.current().sharedJars();
    shell
        .command(
            JAVA,
            "-XX:TieredStopAtLevel=1",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "-Djdk.net.hosts.file=" + hosts)
        .with(
            "-cp",
            System.getProperty("java.class.path"),
            SecureCluster.class.getName(),
            shell.directory(),
            jars)
        .start()
        .awaitStderr("The cluster is ready");
    Command client =
        shell
            .command(
                JAVA,
                "-Djava.security.krb5.conf=" + shell.path("krb5.conf"),
                "-cp",
                shell.path("conf") + ":" + jars + "/*")
            .with("org.apache.hadoop.util.RunJar", Shell.PRODUCT_JAR);

    Outcome anonymous = client.with("generate", 10, 10, "a.npy").run().assertStatus(1);
    Outcome demo =
        client
            .with("demo", "--workers", 1)
            .env("KRB5PRINCIPAL", "analyst")
            .env("KRB5KEYTAB", shell.path("analyst.keytab"))
            .run()
            .assertSuccess();

    assertThat(anonymous.stderr()).contains("KERBEROS").doesNotContain("\tat ");
    assertThat(demo.stderr()).contains("The result is correct");
  }
}
