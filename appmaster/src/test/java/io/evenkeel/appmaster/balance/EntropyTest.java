package io.evenkeel.appmaster.balance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class EntropyTest {
  @Test
  void matchesTheWorkedExampleBeforeAndAfterItsMoves() {
    assertThat(Entropy.of(90, 20, 5, 5).shannon()).isCloseTo(0.779226, within(5e-7));
    assertThat(Entropy.of(41, 29, 30, 20).shannon()).isCloseTo(1.355337, within(5e-7));
  }

  @Test
  void efficiencyShowsTheStragglerThatEvennessHides() {
    double[] loads = new double[256];
    Arrays.fill(loads, 1);
    loads[17] = 2;

    assertThat(Entropy.of(loads).evenness()).isCloseTo(0.99973, within(5e-6));
    assertThat(Entropy.of(loads).efficiency()).isCloseTo(0.502, within(5e-4));
  }

  @Test
  void oneWorkerOrNoLoadIsEven() {
    assertThat(List.of(Entropy.of(), Entropy.of(7), Entropy.of(0, 0, 0)))
        .allMatch(entropy -> entropy.evenness() == 1 && entropy.efficiency() == 1);
  }

  @Test
  void allLoadOnOneWorkerHasNoEntropy() {
    assertThat(Entropy.of(0, 9, 0, 0)).isEqualTo(new Entropy(0, 0, 0.25));
  }
}
