package io.evenkeel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.Command;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.Npy;
import io.evenkeel.sandbox.harness.Shell;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** The tarball, unpacked in an awkward place and run through a link. */
@EndToEnd
@DisabledIfSystemProperty(named = "quick", matches = ".*", disabledReason = "No tarball is built")
class TarballIT {
  private static final String NAME = "evenkeel-" + System.getProperty("evenkeel.version");

  private final Shell shell;
  private final Path home;
  private final Path link;
  private final Npy a = Npy.random(30, 30, 1);

  TarballIT(Shell shell) throws IOException {
    this.shell = shell;
    Path place = Files.createDirectory(shell.path("my c++ tools"));
    home = place.resolve(NAME);
    Path tarball = Shell.PRODUCT_JAR.resolveSibling(NAME + ".tar.gz");
    shell.command("tar", "-xpzf", tarball, "-C", place).run().assertSuccess();
    Files.createSymbolicLink(shell.path("current"), home);
    link = Files.createSymbolicLink(shell.path("evenkeel"), Path.of("current/bin/evenkeel"));
    a.write(shell.path("a.npy"));
  }

  @Test
  void multipliesAndExportsForAnOrdinaryUser() throws IOException {
    writeUnknownKey(home.resolve("conf"), "evenkeel.from-the-tarball");
    writeUnknownKey(
        Files.createDirectory(home.resolveSibling("conf")), "evenkeel.from-a-neighbour");

    String said =
        asOrdinaryUser("multiply", "a.npy", "a.npy", "c.npy").run().assertSuccess().stderr();
    asOrdinaryUser("export", "c.npy", "copy.npy").run().assertSuccess();

    Npy.read(shell.path("copy.npy")).assertCloseTo(a.times(a), 1e-12);
    assertThat(Files.getAttribute(shell.path("copy.npy"), "unix:uid")).isNotEqualTo(0);
    assertThat(said).contains("Kernel: OpenBLAS", "from-the-tarball").doesNotContain("neighbour");
    assertThat(asOrdinaryUser("sandbox", "up").run().assertStatus(2).stderr()).contains("checkout");
    assertThat(home.resolve("share/bash-completion/completions/evenkeel"))
        .content()
        .contains("--transpose-a");
    assertThat(home.resolve("THIRD-PARTY")).isNotEmptyFile();
    assertThat(home.resolve("licences/OpenBLAS")).isNotEmptyFile();
  }

  @Test
  @Tag("long")
  void submitsToYarn(TestCluster cluster) throws IOException {
    var input = a.write(cluster.fs(), cluster.path("a.npy"));

    // Only the launcher differs from the checkout's command.
    cluster
        .evenkeel("multiply", input, input, cluster.path("c.npy"))
        .inShell("exec \"$LINK\" \"${@:2}\"")
        .env("LINK", link)
        .run()
        .assertSuccess();

    Npy.read(cluster.fs(), cluster.path("c.npy")).assertCloseTo(a.times(a), 1e-12);
  }

  /** A key that is no setting draws a warning, which shows that the file was read. */
  private static void writeUnknownKey(Path conf, String key) throws IOException {
    Files.writeString(
        conf.resolve("evenkeel-site.xml"),
        "<configuration><property><name>"
            + key
            + "</name><value>1</value></property></configuration>");
  }

  /** As nobody, where the tests run as root. */
  private Command asOrdinaryUser(Object... arguments) {
    return shell
        .command(link)
        .with(arguments)
        .env("XDG_CACHE_HOME", shell.path("cache"))
        .env("HADOOP_CLIENT_OPTS", "-XX:TieredStopAtLevel=1")
        .inShell(
            "((EUID == 0)) || exec \"$@\"; chmod a+x .. && chmod a+rwx . && chmod a+r a.npy &&"
                + " exec setpriv --reuid=65534 --regid=65534 --clear-groups \"$@\"");
  }
}
