package io.evenkeel.transfer.ftp;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.rpc.ByteSink;
import io.evenkeel.common.rpc.ListeningPort;
import io.evenkeel.common.settings.PortRange;
import io.evenkeel.transfer.download.DownloadException;
import io.evenkeel.transfer.download.ResponseStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.apache.ftpserver.ftplet.DefaultFtpReply;
import org.apache.ftpserver.impl.FtpIoSession;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * One passive data connection, and the replies that go with it. FtpServer's own copies 4 KiB at a
 * time, cannot be interrupted, and closes a failed transfer just as it does a whole one.
 */
final class FtpDataConnection implements ResponseStream, AutoCloseable {
  private static final int CONNECT_MILLIS = 20_000;
  private static final int TLS_RECORD_BYTES = 16 << 10;

  /** Where data connections are opened, and how they are encrypted if they are. */
  record Config(PortRange passivePorts, Optional<SSLContext> tls) {}

  private final FtpIoSession session;
  private final ServerSocketChannel port;
  private final InetAddress client;
  private final Optional<SSLContext> tls;
  private volatile @Nullable SocketChannel connection;

  private @Nullable SSLSocket encrypted;
  private @Nullable ByteSink out;

  FtpDataConnection(FtpIoSession session, Config dataConfig) throws DownloadException {
    this.tls = dataConfig.tls();
    this.session = session;
    this.client = ((InetSocketAddress) session.getRemoteAddress()).getAddress();
    InetAddress local = ((InetSocketAddress) session.getLocalAddress()).getAddress();
    try {
      port =
          ListeningPort.atFirstFreePort(
              local.getHostAddress(), dataConfig.passivePorts(), each -> bind(local, each));
    } catch (IOException e) {
      throw new DownloadException(
          DownloadException.Kind.BUSY, "No passive port is free. Try again shortly.", e);
    }
  }

  InetSocketAddress address() throws IOException {
    return (InetSocketAddress) port.getLocalAddress();
  }

  boolean isUsed() {
    return !port.isOpen();
  }

  @Override
  public void write(ByteBuffer bytes) throws IOException {
    connected().write(bytes);
  }

  @Override
  public void finish() throws IOException {
    connected();
    SocketChannel channel = requireNonNull(connection);
    channel.setOption(StandardSocketOptions.SO_LINGER, -1);
    if (encrypted != null) {
      encrypted.shutdownOutput();
    }
    channel.close();
    session.write(new DefaultFtpReply(226, "Transfer complete."));
  }

  @Override
  public void fail(DownloadException why) {
    int code = connection == null ? why.kind().ftpCode() : 426;
    session.write(new DefaultFtpReply(code, why.reason()));
    // A client that has yet to hear 150 must see the reply before its connection is reset.
    if (connection != null) {
      close();
    }
  }

  @Override
  public void close() {
    IOUtils.cleanupWithLogger(null, port, connection);
  }

  private ByteSink connected() throws IOException {
    if (out == null) {
      SocketChannel channel = accept();
      out =
          tls.isPresent()
              ? encrypt(channel.socket(), tls.get())
              : bytes -> IOUtils.writeFully(channel, bytes);
    }
    return out;
  }

  private ByteSink encrypt(Socket socket, SSLContext context) throws IOException {
    socket.setSoTimeout(CONNECT_MILLIS);
    SSLSocket server = (SSLSocket) context.getSocketFactory().createSocket(socket, null, false);
    server.startHandshake();
    encrypted = server;
    // Channels.newChannel would answer an interrupt by closing politely, as a whole transfer does.
    OutputStream stream = server.getOutputStream();
    byte[] record = new byte[TLS_RECORD_BYTES];
    return bytes -> {
      while (bytes.hasRemaining()) {
        int count = Math.min(bytes.remaining(), record.length);
        bytes.get(record, 0, count);
        stream.write(record, 0, count);
      }
    };
  }

  private SocketChannel accept() throws IOException {
    session.write(new DefaultFtpReply(150, "Opening BINARY mode data connection."));
    port.socket().setSoTimeout(CONNECT_MILLIS);
    Socket socket = port.socket().accept();
    SocketChannel channel = socket.getChannel();
    connection = channel;
    port.close();
    // Until the transfer is whole, any ending is a reset, even that of the process.
    channel.setOption(StandardSocketOptions.SO_LINGER, 0);
    if (!socket.getInetAddress().equals(client)) {
      throw new DownloadException(
          DownloadException.Kind.FORBIDDEN, "The data connection came from another address.");
    }
    return channel;
  }

  private static ServerSocketChannel bind(InetAddress address, int number) throws IOException {
    ServerSocketChannel channel = ServerSocketChannel.open();
    try {
      return channel.bind(new InetSocketAddress(address, number), 1);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }
}
