package io.evenkeel.client.export.manifest;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.client.export.Fingerprint;

/**
 * What a file at the destination is a copy of.
 *
 * @param file its path from the directory that holds the manifest's
 */
public record Identity(
    @JsonProperty("file") String file,
    @JsonProperty("source") String source,
    @JsonProperty("version") String version) {
  /** The same for every version. */
  Fingerprint key() {
    return Fingerprint.of(file, source);
  }
}
