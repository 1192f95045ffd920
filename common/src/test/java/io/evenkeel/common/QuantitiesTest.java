package io.evenkeel.common;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuantitiesTest {
  @ParameterizedTest
  @CsvSource({
    "1023,1023 B",
    "1024,1.0 KiB",
    "1048575,1.0 MiB",
    "268435456,256 MiB",
    "1610612736,1.5 GiB",
    "9223372036854775807,8.0 EiB"
  })
  void bytes(long bytes, String text) {
    assertThat(Quantities.bytes(bytes)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({
    "9.26,9.3 s",
    "59.97,1 min 00 s",
    "125,2 min 05 s",
    "3599.7,1 h 00 min",
    "12000,3 h 20 min"
  })
  void seconds(double seconds, String text) {
    assertThat(Quantities.seconds(seconds)).isEqualTo(text);
  }

  @Test
  void counts() {
    assertThat(Quantities.count(1, "task")).isEqualTo("1 task");
    assertThat(Quantities.count(1200, "task")).isEqualTo("1,200 tasks");
  }
}
