package io.evenkeel.client.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.BadInputException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CostFileTest {
  @Test
  void anyCostsReadBackHoweverTheFileWasSaved() {
    for (long seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      double[] costs =
          random
              .doubles(random.nextInt(1, 30), -10, 10)
              .map(exponent -> Math.pow(10, exponent))
              .toArray();
      String end = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
      StringBuilder text = new StringBuilder(random.nextBoolean() ? "\uFEFF" : "");
      for (double cost : costs) {
        text.append(List.of("", end, "# seconds" + end, " \t").get(random.nextInt(4)))
            .append(cost)
            .append(" ".repeat(random.nextInt(2)))
            .append(end);
      }

      assertThat(CostFile.parse("costs.txt", text.toString()))
          .as("seed %d", seed)
          .containsExactly(costs);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"seconds", "1,5", "-3", "NaN", "Infinity", "1e400", "3d", "0x10", "1 2"})
  void anythingElseIsRefusedWithItsLine(String line) {
    assertThatThrownBy(() -> CostFile.parse("costs.txt", "1\n\n" + line + "\n2"))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith("costs.txt, line 3: '" + line + "'");
  }

  @Test
  void aFileWithNoWorkIsRefused() {
    assertThatThrownBy(() -> CostFile.parse("costs.txt", "0\n# none\n"))
        .hasMessageContaining("no cost above 0");
  }
}
