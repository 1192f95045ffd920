package io.evenkeel.transfer.gateway;

import io.evenkeel.transfer.source.SourceFile;
import java.time.Instant;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * What a link allows.
 *
 * @param id for the log
 * @param root the file, or the directory with all that is beneath it
 * @param pin the version of a file, and null for a directory
 * @param keyId that of the key which signs it
 */
record LinkClaims(int id, Instant expires, ServedPath root, @Nullable Pin pin, long keyId) {
  /** One version of a file. */
  record Pin(long length, long digest) {
    static Pin of(SourceFile file) {
      return new Pin(file.length(), file.versionDigest());
    }
  }

  String name() {
    return HexFormat.of().toHexDigits(id);
  }

  /** A link to one file within this one, which ends when this one does. */
  LinkClaims narrowedTo(ServedPath path, SourceFile file) {
    return new LinkClaims(id, expires, path, Pin.of(file), keyId);
  }
}
