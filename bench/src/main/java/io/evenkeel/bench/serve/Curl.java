package io.evenkeel.bench.serve;

import io.evenkeel.bench.Command;
import io.evenkeel.bench.Source;

/** curl, as every row runs it. */
final class Curl {
  private static final String FETCH = "curl -q -fsSL --noproxy '*' \"$1\"";

  private Curl() {}

  static Command discarding(String url) {
    return Command.of("sh", "-c", "exec " + FETCH + " -o /dev/null", "sh", url);
  }

  /** Fails unless the bytes are those of the original. */
  static Command checking(String url, Source source) {
    return Command.of(
        "bash",
        "-o",
        "pipefail",
        "-c",
        FETCH + " | cmp - \"$2\" >&2",
        "bash",
        url,
        source.original());
  }
}
