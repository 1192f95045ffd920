package io.evenkeel.common.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.jspecify.annotations.Nullable;

/** The random key of one application, which every one of its ports wants. It never prints. */
public final class Secret {
  private static final String CREDENTIAL_ALIAS = "evenkeel.secret";
  private static final int LENGTH = 32;

  private final byte[] bytes;

  public Secret(byte[] bytes) {
    if (bytes.length != LENGTH) {
      throw new IllegalArgumentException("A secret has " + LENGTH + " bytes, not " + bytes.length);
    }
    this.bytes = bytes.clone();
  }

  public static Secret random() {
    byte[] bytes = new byte[LENGTH];
    new SecureRandom().nextBytes(bytes);
    return new Secret(bytes);
  }

  /** The secret that YARN handed to this container. */
  public static Secret in(Credentials credentials) {
    return new Secret(
        requireNonNull(
            credentials.getSecretKey(new Text(CREDENTIAL_ALIAS)),
            "The container's credentials hold no secret"));
  }

  public void addTo(Credentials credentials) {
    credentials.addSecretKey(new Text(CREDENTIAL_ALIAS), bytes());
  }

  public byte[] bytes() {
    return bytes.clone();
  }

  String authorization() {
    return "Bearer " + HexFormat.of().formatHex(bytes);
  }

  boolean authorises(@Nullable String authorization) {
    return authorization != null
        && MessageDigest.isEqual(authorization().getBytes(UTF_8), authorization.getBytes(UTF_8));
  }

  @Override
  public String toString() {
    return "(secret)";
  }
}
