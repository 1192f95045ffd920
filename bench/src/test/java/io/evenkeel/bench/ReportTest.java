package io.evenkeel.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class ReportTest {
  private final Report report = new Report(new PrintStream(OutputStream.nullOutputStream()));

  @Test
  void judgesTheMedianOfTheRepeats() {
    Measurements ours = Measurements.seconds("ours").add(30).add(9).add(10);

    report.compare(ours, Measurements.seconds("peer").add(7), Target.speedAtLeast(0.65));

    assertThat(report.text()).containsPattern("10.0 s \\(9.00–30.0\\) .*0.70× as fast .* met ");
  }

  @Test
  void callsAMissAMissHoweverNarrow() {
    Measurements peer = Measurements.seconds("peer").add(100);

    report.compare(Measurements.seconds("ours").add(115.1), peer, Target.costAtMost(1.15));
    report.compare(Measurements.seconds("ours").add(50.1), peer, Target.speedAtLeast(2));

    assertThat(report.text().lines().filter(line -> line.contains(" missed "))).hasSize(2);
  }
}
