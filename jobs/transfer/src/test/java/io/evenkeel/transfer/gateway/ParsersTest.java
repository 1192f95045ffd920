package io.evenkeel.transfer.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.job.Range;
import io.evenkeel.transfer.download.DownloadException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Seeded properties of what reads a client's text. */
class ParsersTest {
  private static final int TRIES = 5000;

  private final SplittableRandom random = new SplittableRandom(7);

  @Test
  void everyNameSurvivesAUrlAndAnFtpCommand() throws DownloadException {
    for (int i = 0; i < TRIES; i++) {
      String name =
          "n" + text("a", " ", "%", "%2F", "+", "#", "?", ";", "\\", "\n", "\r", "[", "я", "😀");

      assertThat(ServedPath.encode(name)).matches("[A-Za-z0-9._~%-]+");
      assertThat(ServedPath.decode(List.of(ServedPath.encode(name))).name()).isEqualTo(name);
      assertThat(FtpNames.spell(name))
          .isEqualTo(FtpNames.spell(name).trim())
          .doesNotContain("\n", "\r");
      assertThat(FtpNames.read(FtpNames.spell(name))).isEqualTo(name);
    }
  }

  @Test
  void aSegmentIsOneNameOrIsRefused() {
    for (int i = 0; i < TRIES; i++) {
      String segment = text(".", "%2e", "%2F", "%", "%0", "0", "%c0", "%ae", "-", "я");
      try {
        assertThat(ServedPath.decode(List.of(segment)).name())
            .isNotIn("", ".", "..")
            .doesNotContain("/", "\0");
      } catch (DownloadException e) {
        assertThat(e.kind()).isEqualTo(DownloadException.Kind.MALFORMED);
      }
    }
  }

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
