package io.evenkeel.transfer.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.job.Range;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class RangeHeaderTest {
  private static final int TRIES = 5000;

  private final SplittableRandom random = new SplittableRandom(7);

  @Test
  void rangesLieWithinTheFileAndNeverExceedIt() {
    int satisfied = 0;
    for (int i = 0; i < TRIES; i++) {
      long length = random.nextLong(1L << random.nextInt(50));
      String header =
          "bytes=" + text("-", "-", ",", " ", "0", "7", "4294967296", "99999999999999999999");

      List<Range> ranges = RangeHeader.parse(header, length).orElse(List.of());

      assertThat(ranges).as(header).allMatch(range -> range.to() <= length);
      assertThat(ranges.stream().mapToLong(Range::length).sum()).isBetween(0L, length);
      satisfied += ranges.size();
    }
    assertThat(satisfied).isGreaterThan(100);
  }

  private String text(String... parts) {
    return random
        .ints(random.nextInt(6), 0, parts.length)
        .mapToObj(i -> parts[i])
        .collect(Collectors.joining());
  }
}
