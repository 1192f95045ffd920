package io.evenkeel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.Npy;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Patience;
import io.evenkeel.sandbox.harness.Running;
import io.evenkeel.sandbox.harness.Shell;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** {@code bin/evenkeel} on a machine with no Hadoop. */
@EndToEnd
class LocalIT {
  private final Shell shell;

  LocalIT(Shell shell) {
    this.shell = shell;
  }

  @Test
  void multipliesLocalFilesAndSaysWhereItRuns() throws IOException {
    Npy a = Npy.random(60, 40, 1);
    Npy b = Npy.random(40, 50, 2);
    a.write(shell.path("a.npy"));
    b.write(shell.path("b.npy"));

    Outcome outcome =
        shell.evenkeel("multiply", "a.npy", "b.npy", "c.npy", "--json").run().assertSuccess();

    Npy.read(shell.path("c.npy")).assertCloseTo(a.times(b), 1e-12);
    assertThat(outcome.stderr())
        .contains("No Hadoop is configured", "Kernel: OpenBLAS")
        .doesNotContain("SLF4J", "WARN");
    assertThat(outcome.json().get("applicationId").isNull()).isTrue();
    assertThat(shell.directory().toFile().list())
        .containsExactlyInAnyOrder("a.npy", "b.npy", "c.npy");
  }

  @Test
  void ctrlCOnATerminalClearsTheBarAndLeavesNothing() throws IOException {
    // Minutes of work on files that take no room.
    Path a = Npy.writeSparseZeros(shell.path("a.npy"), 4000, 500_000);
    String line =
        "exec \"$LAUNCHER\" multiply a.npy a.npy c.npy --transpose-b --workers 1 --worker-memory"
            + " 512m";
    Running terminal =
        shell
            .command("sh", "-c", "exec script -qefc \"$0\" /dev/null >&2", line)
            .env("LAUNCHER", Shell.CHECKOUT.resolve("bin/evenkeel"))
            .env("TERM", "xterm")
            .start();
    Patience.await("the bar, with the time that is left")
        .until(
            () ->
                Pattern.compile("GFLOP \\(\\S+ / (?!0:00:00)\\d").matcher(terminal.stderr()).find()
                    && shell.directory().toFile().list().length > 1);

    terminal
        .process()
        .children()
        .forEach(
            client ->
                shell.command("bash", "-c", "kill -INT " + client.pid()).run().assertSuccess());

    assertThat(terminal.awaitExit().assertStatus(130).stderr())
        .containsPattern("\\d+% \\[[=> ]+]")
        .contains("\r\033[KCancelling");
    assertThat(shell.directory().toFile().list()).containsExactly(a.getFileName().toString());
  }
}
