package io.evenkeel.appmaster.serve;

import java.nio.ByteBuffer;
import org.apache.commons.codec.digest.DigestUtils;

/** Short names for things, which reveal nothing of them. */
final class Digests {
  private Digests() {}

  static long of(byte[] bytes) {
    return ByteBuffer.wrap(DigestUtils.sha256(bytes)).getLong();
  }
}
