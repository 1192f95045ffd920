package io.evenkeel.transfer.ftp;

import io.evenkeel.transfer.download.DownloadException;
import io.evenkeel.transfer.download.ResponseStream;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.ftpserver.ftplet.DefaultFtpReply;
import org.apache.ftpserver.impl.FtpIoSession;
import org.jspecify.annotations.Nullable;

/** The commands of a client that has logged in. FtpServer runs them one at a time. */
final class FtpUserSession implements AutoCloseable {
  private static final Pattern LS_OPTIONS = Pattern.compile("^-[alLA]+( |$)");

  private interface Transfer {
    void writeTo(ResponseStream stream) throws IOException;
  }

  private final FtpIoSession session;
  private final FtpFileSystem fileSystem;
  private final FtpDataConnection.Config dataConfig;
  private List<String> directory = List.of();
  private volatile @Nullable FtpDataConnection data;

  FtpUserSession(
      FtpIoSession session, FtpFileSystem fileSystem, FtpDataConnection.Config dataConfig) {
    this.session = session;
    this.fileSystem = fileSystem;
    this.dataConfig = dataConfig;
  }

  void printDirectory() {
    reply(257, '"' + text(directory).replace("\"", "\"\"") + "\" is the current directory.");
  }

  void changeDirectory(String argument) throws IOException {
    List<String> path = resolve(argument);
    if (!fileSystem.stat(path).directory()) {
      throw DownloadException.missing(text(path) + " is not a directory.");
    }
    directory = path;
    reply(250, "The directory is " + text(path));
  }

  void size(String argument) throws IOException {
    FtpEntry entry = fileSystem.stat(resolve(argument));
    if (entry.directory()) {
      throw DownloadException.missing(argument + " is a directory.");
    }
    reply(213, Long.toString(entry.length()));
  }

  void time(String argument) throws IOException {
    reply(213, fileSystem.stat(resolve(argument)).time());
  }

  void facts(String argument) throws IOException {
    List<String> path = resolve(argument);
    FtpEntry entry = fileSystem.stat(path);
    var named = new FtpEntry(text(path), entry.directory(), entry.length(), entry.modified());
    reply(250, "Facts\n " + named.facts() + "\nEnd");
  }

  void passive() throws IOException {
    InetSocketAddress address = listen();
    if (!(address.getAddress() instanceof Inet4Address)) {
      throw new DownloadException(DownloadException.Kind.MALFORMED, "Use EPSV over IPv6.");
    }
    String host = address.getAddress().getHostAddress().replace('.', ',');
    int port = address.getPort();
    reply(227, "Entering Passive Mode (" + host + "," + port / 256 + "," + port % 256 + ")");
  }

  void extendedPassive(String argument) throws IOException {
    if (argument.equalsIgnoreCase("ALL")) {
      reply(200, "Only passive mode is offered.");
    } else {
      reply(229, "Entering Extended Passive Mode (|||" + listen().getPort() + "|)");
    }
  }

  /** No name is taken for a pattern. */
  void list(String argument, Function<FtpEntry, String> form) throws IOException {
    List<String> path = resolve(argument);
    transfer(stream -> fileSystem.list(path, entry -> form.apply(entry) + "\r\n", stream));
  }

  static String withoutOptions(String argument) {
    return LS_OPTIONS.matcher(argument).replaceFirst("");
  }

  /** Whatever the TYPE, the bytes are the file's own, so that SIZE and REST are exact. */
  void retrieve(String argument) throws IOException {
    long offset = session.getFileOffset();
    List<String> path = resolve(argument);
    transfer(stream -> fileSystem.retrieve(path, offset, stream));
  }

  /** Ends any transfer. Any thread may call it. */
  @Override
  public void close() {
    Optional.ofNullable(data).ifPresent(FtpDataConnection::close);
  }

  private InetSocketAddress listen() throws IOException {
    close();
    FtpDataConnection opened = new FtpDataConnection(session, dataConfig);
    data = opened;
    if (session.isClosing()) {
      close();
    }
    return opened.address();
  }

  private void transfer(Transfer transfer) throws IOException {
    session.resetState();
    FtpDataConnection stream = data;
    if (stream == null || stream.isUsed()) {
      reply(425, "Send PASV or EPSV first.");
      return;
    }
    // The control connection is silent for as long as a transfer takes.
    session.getConfig().setBothIdleTime(0);
    try {
      transfer.writeTo(stream);
    } finally {
      // Idleness counts from the last reply, which may not have been written yet.
      long silentMillis = System.currentTimeMillis() - session.getLastIoTime();
      session.getConfig().setBothIdleTime(FtpListener.IDLE_SECONDS + (int) (silentMillis / 1000));
    }
  }

  private List<String> resolve(String argument) {
    List<String> path = new ArrayList<>(argument.startsWith("/") ? List.of() : directory);
    for (String name : argument.split("/", -1)) {
      if (name.equals("..") && !path.isEmpty()) {
        path.remove(path.size() - 1);
      } else if (!Set.of("", ".", "..").contains(name)) {
        path.add(name);
      }
    }
    return List.copyOf(path);
  }

  private static String text(List<String> path) {
    return "/" + String.join("/", path);
  }

  private void reply(int code, String text) {
    session.write(new DefaultFtpReply(code, text));
  }
}
