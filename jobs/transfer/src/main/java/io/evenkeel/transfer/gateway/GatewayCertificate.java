package io.evenkeel.transfer.gateway;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.rpc.TlsKey;
import io.evenkeel.common.staging.StagingDirectory;
import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.UnrecoverableKeyException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and stages the operator's certificate for HTTPS and FTPS. */
public final class GatewayCertificate {
  public static final String PASSWORD_VARIABLE = "EVENKEEL_KEYSTORE_PASSWORD";

  private static final String STAGED = "gateway.p12";

  private GatewayCertificate() {}

  /** Stores it for the application's master and workers. */
  public static void stage(StagingDirectory staging, TlsKey key) throws IOException {
    staging.write(STAGED, key.bytes());
  }

  public static Optional<TlsKey> staged(StagingDirectory staging) throws IOException {
    return staging.read(STAGED).map(TlsKey::new);
  }

  /**
   * The key and its chain, without the operator's password.
   *
   * @throws BadInputException unless the file is a key store with one key, which is valid now
   */
  public static TlsKey read(File file, String password) {
    if (!file.isFile() || !file.canRead()) {
      throw unusable(file, "It is not a file that you can read on this machine.", null);
    }
    try {
      KeyStore.PrivateKeyEntry key = onlyKey(file, password);
      X509Certificate certificate = (X509Certificate) key.getCertificate();
      if (certificate.getNotAfter().toInstant().isBefore(Instant.now())) {
        throw unusable(
            file, "It expired at " + certificate.getNotAfter().toInstant() + ". Renew it.", null);
      }
      return TlsKey.of(key);
    } catch (GeneralSecurityException | IOException e) {
      boolean locked =
          e instanceof UnrecoverableKeyException
              || e.getCause() instanceof UnrecoverableKeyException;
      throw unusable(
          file,
          locked
              ? "Put its password in " + PASSWORD_VARIABLE + "."
              : "It is not a PKCS #12 or JKS key store. `openssl pkcs12 -export -in CHAIN -inkey"
                  + " KEY -out FILE` makes one of PEM files.",
          e);
    }
  }

  private static KeyStore.PrivateKeyEntry onlyKey(File file, String password)
      throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(file, password.toCharArray());
    List<String> aliases = new ArrayList<>();
    for (String alias : Collections.list(store.aliases())) {
      if (store.entryInstanceOf(alias, KeyStore.PrivateKeyEntry.class)) {
        aliases.add(alias);
      }
    }
    if (aliases.size() != 1) {
      throw unusable(
          file, "It holds " + aliases.size() + " private keys. Give a store with one.", null);
    }
    return (KeyStore.PrivateKeyEntry)
        store.getEntry(aliases.get(0), new KeyStore.PasswordProtection(password.toCharArray()));
  }

  private static BadInputException unusable(File file, String why, @Nullable Exception cause) {
    return new BadInputException(
        "Cannot serve with the certificate in " + file + ". " + why, cause);
  }
}
