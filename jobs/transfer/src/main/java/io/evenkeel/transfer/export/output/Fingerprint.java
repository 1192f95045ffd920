package io.evenkeel.transfer.export.output;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.apache.commons.codec.digest.DigestUtils;

/** A 128-bit hash, kept in place of strings that would take too much memory. */
public record Fingerprint(long high, long low) {
  public static final Fingerprint NONE = new Fingerprint(0, 0);

  public static Fingerprint of(String... texts) {
    ByteBuffer digest = ByteBuffer.wrap(DigestUtils.sha256(String.join("\0", texts)));
    return new Fingerprint(digest.getLong(), digest.getLong());
  }

  /** Combines two, regardless of their order. */
  public Fingerprint plus(Fingerprint other) {
    return new Fingerprint(high + other.high, low + other.low);
  }

  @Override
  public String toString() {
    return HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
  }
}
