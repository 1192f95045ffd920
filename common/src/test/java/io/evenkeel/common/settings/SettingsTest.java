package io.evenkeel.common.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.BadInputException;
import java.time.Duration;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @ParameterizedTest
  @CsvSource({
    "2g,2048",
    "2G,2048",
    "1.5g,1536",
    "1536m,1536",
    "512 MiB,512",
    "1gb,1024",
    "1t,1048576"
  })
  void readsSizes(String text, long mebibytes) {
    assertThat(Settings.WORKER_MEMORY.parse(text, "--worker-memory")).isEqualTo(mebibytes << 20);
  }

  @ParameterizedTest
  @CsvSource({
    "90,90000",
    "90s,90000",
    "1.5m,90000",
    "10 min,600000",
    "2H,7200000",
    "250ms,250",
    "1d,86400000"
  })
  void readsTimes(String text, long millis) {
    assertThat(Settings.TIMEOUT.parse(text, "--timeout")).isEqualTo(Duration.ofMillis(millis));
  }

  @Test
  void readsHostWeights() {
    assertThat(Settings.HOST_WEIGHTS.parse("a.example = 2, b=.5", "weights"))
        .isEqualTo(Map.of("a.example", 2.0, "b", 0.5));
  }

  @Test
  void aRefusalNamesTheOptionTheValueAndTheRemedy() {
    assertThatThrownBy(() -> Settings.WORKER_MEMORY.parse("2048", "--worker-memory"))
        .isInstanceOf(BadInputException.class)
        .hasMessage(
            "--worker-memory cannot be '2048': expected a size with its unit, such as 2g or"
                + " 1536m.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"relative", "/a'b", "/a\"b", "/$HOME", "/`id`", "/a;b", "/{{X}}"})
  void aJavaHomeThatAShellWouldReadIntoIsRefused(String path) {
    assertThatThrownBy(() -> Settings.JAVA_HOME.parse(path, "--java-home"))
        .isInstanceOf(BadInputException.class);
  }

  @Property(seed = "1", tries = 200)
  void aPortRangeReadsBack(
      @ForAll @IntRange(max = 65_535) int one, @ForAll @IntRange(max = 65_535) int other) {
    PortRange range = new PortRange(Math.min(one, other), Math.max(one, other));

    assertThat(Settings.MASTER_PORTS.parse(range.toString(), "ports")).isEqualTo(range);
  }
}
