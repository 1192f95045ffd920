package io.evenkeel.client.export.manifest;

import io.evenkeel.client.export.Fingerprint;

/**
 * What a file at the destination is a copy of.
 *
 * @param file its path from the directory that holds the manifest's
 */
public record Identity(String file, String source, String version) {
  /** The same for every version. */
  Fingerprint key() {
    return Fingerprint.of(file, source);
  }
}
