package io.evenkeel.transfer.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.transfer.download.DownloadException;
import io.evenkeel.transfer.http.FileResponses;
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

      assertThat(FileResponses.percentEncode(name)).matches("[A-Za-z0-9._~%-]+");
      assertThat(ServedPath.decode(List.of(FileResponses.percentEncode(name))).name())
          .isEqualTo(name);
      assertThat(FtpNames.escape(name))
          .isEqualTo(FtpNames.escape(name).trim())
          .doesNotContain("\n", "\r");
      assertThat(FtpNames.unescape(FtpNames.escape(name))).isEqualTo(name);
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

  private String text(String... parts) {
    return random
        .ints(random.nextInt(6), 0, parts.length)
        .mapToObj(i -> parts[i])
        .collect(Collectors.joining());
  }
}
