package io.evenkeel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Shell;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Python package: its own tests, and the ways to install it. */
@EndToEnd
class PythonClientIT {
  private static final Path PACKAGE = Shell.CHECKOUT.resolve("python");
  private static final String VERSION = System.getProperty("evenkeel.version");

  @ParameterizedTest
  @ValueSource(strings = {"OptionsTest", "LocalTest", "YarnTest"})
  void passesItsOwnTests(String testCase, TestCluster cluster) {
    cluster.shell().stockClient("python3");

    Outcome tests =
        cluster
            .program("python3", "-B", "-m", "unittest", "discover", "-s", PACKAGE.resolve("tests"))
            .with("-k", testCase)
            .env("PYTHONPATH", PACKAGE.resolve("src"))
            .env("BIN", Shell.CHECKOUT.resolve("bin"))
            .inShell("PATH=$BIN:$PATH exec \"$@\"")
            .run();

    assertThat(tests.assertSuccess().stderr()).containsPattern("Ran [1-9]").doesNotContain("skip");
  }

  @Test
  @Tag("long")
  void runsTheManualsExample(TestCluster cluster) {
    passesItsOwnTests("ManualTest", cluster);
  }

  @Test
  void installsFromTheCheckout(Shell shell) throws IOException {
    assertInstalls(shell, PACKAGE.toString());
  }

  @Test
  @Tag("long")
  void installsFromAGitUrl(Shell shell) throws IOException {
    String commit =
        "git init -q . && cp -R \"$1\" . && git add . && git -c user.name=test -c"
            + " user.email=test@localhost commit -qm test";
    shell.stockClient("git");
    shell.command(PACKAGE).inShell(commit).run().assertSuccess();

    assertInstalls(shell, "git+file://" + shell.directory() + "#subdirectory=python");
  }

  @Test
  @Tag("long")
  @DisabledIfSystemProperty(named = "quick", matches = ".*", disabledReason = "No tarball is built")
  void installsFromTheTarball(Shell shell) throws IOException {
    Path tarball = Shell.PRODUCT_JAR.resolveSibling("evenkeel-" + VERSION + ".tar.gz");

    assertInstalls(shell, tarball.toUri() + "#subdirectory=python");
  }

  private static void assertInstalls(Shell shell, String source) throws IOException {
    shell
        .stockClient("pip3", "install", "--isolated", "--no-index", "--target", "site", source)
        .with("--disable-pip-version-check")
        .run()
        .assertSuccess();

    assertThat(shell.path("site/evenkeel-" + VERSION + ".dist-info")).isDirectory();
    assertThat(shell.path("site/evenkeel/py.typed")).exists();
    shell
        .command("python3", "-c", "import evenkeel; evenkeel.Client()")
        .env("PYTHONPATH", "site")
        .run()
        .assertSuccess();
  }
}
