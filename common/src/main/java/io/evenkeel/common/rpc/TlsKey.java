package io.evenkeel.common.rpc;

import io.evenkeel.common.JobFailedException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLContext;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.util.Shell;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.ssl.X509;

/**
 * A certificate and its key. An application's own is self-signed, and its callers trust it and no
 * other.
 */
public final class TlsKey {
  private static final String TYPE = "PKCS12";
  private static final String ALIAS = "evenkeel";

  /** The format demands one. The store is kept as the application's secret is. */
  private static final String PASSWORD = "evenkeel";

  private final byte[] bytes;
  private final String password;

  public TlsKey(byte[] bytes) {
    this(bytes, PASSWORD);
  }

  /** From a PKCS #12 or JKS store. */
  public TlsKey(byte[] bytes, String password) {
    this.bytes = bytes.clone();
    this.password = password;
  }

  /** Java has no public API that signs a certificate, but every runtime has keytool. */
  public static TlsKey generate() throws IOException {
    Path directory = Files.createTempDirectory("evenkeel-tls");
    Path store = directory.resolve("key.p12");
    try {
      Shell.execCommand(
          Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
          "-J-XX:TieredStopAtLevel=1",
          "-genkeypair",
          "-keyalg",
          "EC",
          "-dname",
          "CN=Evenkeel",
          // A node's clock may be behind the client's.
          "-startdate",
          "-1d",
          "-validity",
          "3650",
          "-alias",
          ALIAS,
          "-storetype",
          TYPE,
          "-storepass",
          PASSWORD,
          "-keystore",
          store.toString());
      return new TlsKey(Files.readAllBytes(store));
    } finally {
      FileUtil.fullyDelete(directory.toFile());
    }
  }

  public static TlsKey of(KeyStore.PrivateKeyEntry key)
      throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(TYPE);
    store.load(null, null);
    store.setEntry(ALIAS, key, new KeyStore.PasswordProtection(PASSWORD.toCharArray()));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    store.store(bytes, PASSWORD.toCharArray());
    return new TlsKey(bytes.toByteArray());
  }

  /** Whether a stock client would take the certificate for this host's. */
  public boolean covers(String host) {
    try {
      return new X509(ALIAS, (X509Certificate) store().getCertificate(ALIAS)).matches(host);
    } catch (GeneralSecurityException e) {
      throw unreadable(e);
    }
  }

  public byte[] bytes() {
    return bytes.clone();
  }

  SslContextFactory.Server forServer() {
    SslContextFactory.Server tls = new SslContextFactory.Server();
    tls.setKeyStore(store());
    tls.setKeyStorePassword(password);
    return tls;
  }

  /** For a server that is not Jetty's. */
  public SSLContext serverContext() {
    SslContextFactory.Server tls = forServer();
    LifeCycle.start(tls);
    return tls.getSslContext();
  }

  SslContextFactory.Client forClient() {
    SslContextFactory.Client tls = new SslContextFactory.Client();
    tls.setTrustStore(store());
    // The certificate itself is pinned, and serves on whichever nodes YARN chooses.
    tls.setEndpointIdentificationAlgorithm(null);
    return tls;
  }

  private KeyStore store() {
    try {
      KeyStore store = KeyStore.getInstance(TYPE);
      store.load(new ByteArrayInputStream(bytes), password.toCharArray());
      return store;
    } catch (IOException | GeneralSecurityException e) {
      throw unreadable(e);
    }
  }

  private static JobFailedException unreadable(Exception cause) {
    return new JobFailedException(
        "Cannot read the application's certificate: " + cause.getMessage(), cause);
  }
}
