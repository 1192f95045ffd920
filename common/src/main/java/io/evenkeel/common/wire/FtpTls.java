package io.evenkeel.common.wire;

import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.apache.ftpserver.ssl.ClientAuth;
import org.apache.ftpserver.ssl.SslConfiguration;

/** A context as FtpServer wants it. Its own factory reads key stores only from files. */
record FtpTls(SSLContext context) implements SslConfiguration {
  @Override
  public SSLSocketFactory getSocketFactory() {
    return context.getSocketFactory();
  }

  @Override
  public SSLContext getSSLContext() {
    return context;
  }

  @Override
  public SSLContext getSSLContext(String protocol) {
    return context;
  }

  @Override
  public String[] getEnabledCipherSuites() {
    return context.getDefaultSSLParameters().getCipherSuites();
  }

  @Override
  public String[] getEnabledProtocols() {
    return context.getDefaultSSLParameters().getProtocols();
  }

  @Override
  public String getEnabledProtocol() {
    return context.getProtocol();
  }

  @Override
  public ClientAuth getClientAuth() {
    return ClientAuth.NONE;
  }
}
