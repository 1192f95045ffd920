package io.evenkeel.common.wire;

import java.io.IOException;
import org.apache.ftpserver.ConnectionConfigFactory;
import org.apache.ftpserver.FtpServer;
import org.apache.ftpserver.FtpServerConfigurationException;
import org.apache.ftpserver.FtpServerFactory;
import org.apache.ftpserver.ftplet.FtpException;
import org.apache.ftpserver.listener.ListenerFactory;

/** Sets up Apache FtpServer, read-only and passive. */
final class FtpPort {
  static final int IDLE_SECONDS = 300;
  private static final int LOGIN_SECONDS = 30;

  private final FtpCommands commands;
  private final FtpChannels channels;
  private final int mostConnections;

  FtpPort(FtpSite site, FtpChannels channels, int mostConnections) {
    this.commands = new FtpCommands(site, channels);
    this.channels = channels;
    this.mostConnections = mostConnections;
  }

  Listener open(String host, int port) throws IOException {
    ListenerFactory listeners = new ListenerFactory();
    listeners.setServerAddress(host);
    listeners.setPort(port);
    listeners.setIdleTimeout(LOGIN_SECONDS);
    listeners.setSessionFilter(new FtpDoor(mostConnections));
    // Implicit, because ftps:// means that to curl and lftp, and no password can then go bare.
    listeners.setImplicitSsl(channels.tls().isPresent());
    channels.tls().map(FtpTls::new).ifPresent(listeners::setSslConfiguration);
    var listener = listeners.createListener();
    ConnectionConfigFactory connections = new ConnectionConfigFactory();
    connections.setMaxLogins(mostConnections);
    // A transfer keeps its connection's thread.
    connections.setMaxThreads(mostConnections + 1);
    FtpServerFactory factory = new FtpServerFactory();
    factory.addListener("default", listener);
    factory.setConnectionConfig(connections.createConnectionConfig());
    factory.setCommandFactory(commands);
    FtpServer server = factory.createServer();
    try {
      server.start();
    } catch (FtpException | FtpServerConfigurationException e) {
      server.stop();
      throw new IOException(e.getMessage(), e);
    }
    String scheme = channels.tls().isPresent() ? "ftps" : "ftp";
    return new Listener(Network.address(scheme, host, listener.getPort()), server::stop);
  }
}
