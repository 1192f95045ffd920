package io.evenkeel.bench.serve;

import io.evenkeel.bench.ProcessSpec;
import io.evenkeel.bench.RandomFiles;

/** curl, as every row runs it. */
final class Curl {
  private static final String FETCH = "curl -q -fsSL --noproxy '*' \"$1\"";

  private Curl() {}

  static ProcessSpec discarding(String url) {
    return ProcessSpec.of("sh", "-c", "exec " + FETCH + " -o /dev/null", "sh", url);
  }

  /** Fails unless the bytes are those of the original. */
  static ProcessSpec checking(String url, RandomFiles source) {
    return ProcessSpec.of(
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
