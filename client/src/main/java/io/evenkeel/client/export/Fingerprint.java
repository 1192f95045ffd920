package io.evenkeel.client.export;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.apache.commons.codec.digest.DigestUtils;

/** 128 bits that stand for some texts, where the texts themselves would take too much room. */
public record Fingerprint(long high, long low) {
  public static final Fingerprint NONE = new Fingerprint(0, 0);

  public static Fingerprint of(String... texts) {
    ByteBuffer digest = ByteBuffer.wrap(DigestUtils.sha256(String.join("\0", texts)));
    return new Fingerprint(digest.getLong(), digest.getLong());
  }

  /** Stands for both, in either order. */
  public Fingerprint plus(Fingerprint other) {
    return new Fingerprint(high + other.high, low + other.low);
  }

  @Override
  public String toString() {
    return HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
  }
}
