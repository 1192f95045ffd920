package io.evenkeel.common.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.jspecify.annotations.Nullable;

/**
 * The random key of one application, which every one of its ports requires, and the key that
 * encrypts its traffic if it has one. It never prints.
 */
public final class Secret {
  private static final String CREDENTIAL_ALIAS = "evenkeel.secret";
  private static final int LENGTH = 32;

  private static final String TLS_ALIAS = "evenkeel.tls";

  private final byte[] bytes;
  private final @Nullable TlsKey tls;

  public Secret(byte[] bytes, @Nullable TlsKey tls) {
    if (bytes.length != LENGTH) {
      throw new IllegalArgumentException("A secret has " + LENGTH + " bytes, not " + bytes.length);
    }
    this.bytes = bytes.clone();
    this.tls = tls;
  }

  public static Secret random() {
    byte[] bytes = new byte[LENGTH];
    new SecureRandom().nextBytes(bytes);
    return new Secret(bytes, null);
  }

  /** The secret that YARN handed to this container. */
  public static Secret in(Credentials credentials) {
    byte[] tls = credentials.getSecretKey(new Text(TLS_ALIAS));
    return new Secret(
        requireNonNull(
            credentials.getSecretKey(new Text(CREDENTIAL_ALIAS)),
            "The container's credentials hold no secret"),
        tls == null ? null : new TlsKey(tls));
  }

  public Secret with(TlsKey key) {
    return new Secret(bytes, key);
  }

  public Optional<TlsKey> tls() {
    return Optional.ofNullable(tls);
  }

  public void addTo(Credentials credentials) {
    // A client that runs in another application's container has that one's key.
    credentials.removeSecretKey(new Text(TLS_ALIAS));
    tls().ifPresent(key -> credentials.addSecretKey(new Text(TLS_ALIAS), key.bytes()));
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
