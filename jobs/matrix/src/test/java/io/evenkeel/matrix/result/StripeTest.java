package io.evenkeel.matrix.result;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.job.Range;
import io.evenkeel.matrix.result.Stripe.ProgressWeights;
import io.evenkeel.matrix.testing.ScriptedAttempt;
import org.junit.jupiter.api.Test;

class StripeTest {
  private final ScriptedAttempt attempt =
      new ScriptedAttempt("a", new Range(0, 4), (self, done) -> {});
  private final Stripe stripe = Stripe.ofRange(attempt, new ProgressWeights(0.25, 0.5, 0.125));

  @Test
  void theReadingOfBShowsBeforeAnythingIsMultiplied() {
    stripe.trackReadOfB(() -> 0.5);
    stripe.awaitInput();
    stripe.readOfA(1);

    assertThat(attempt.reports()).containsExactly(0.25, 0.5);
  }

  @Test
  void anAttemptThatHasBWeighsOnlyItsOtherSteps() {
    stripe.readOfA(1);
    stripe.multiplied(1);
    stripe.written(1);

    assertThat(attempt.reports()).containsExactly(0.5, 0.75, 1.0);
  }
}
