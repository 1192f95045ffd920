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
  private final FtpFileSystem.Tree tree;
  private final FtpDataConfig dataConfig;
  private List<String> directory = List.of();
  private volatile @Nullable FtpDataConnection data;

  FtpUserSession(FtpIoSession session, FtpFileSystem.Tree tree, FtpDataConfig dataConfig) {
    this.session = session;
    this.tree = tree;
    this.dataConfig = dataConfig;
  }

  void printDirectory() {
    reply(257, '"' + text(directory).replace("\"", "\"\"") + "\" is the current directory.");
  }

  void changeDirectory(String argument) throws IOException {
    List<String> path = resolve(argument);
    if (!tree.item(path).directory()) {
      throw new DownloadException(
          DownloadException.Kind.MISSING, text(path) + " is not a directory.");
    }
    directory = path;
    reply(250, "The directory is " + text(path));
  }

  void size(String argument) throws IOException {
    FtpFileSystem.Item item = tree.item(resolve(argument));
    if (item.directory()) {
      throw new DownloadException(DownloadException.Kind.MISSING, argument + " is a directory.");
    }
    reply(213, Long.toString(item.length()));
  }

  void time(String argument) throws IOException {
    reply(213, FtpListFormat.time(tree.item(resolve(argument))));
  }

  void facts(String argument) throws IOException {
    List<String> path = resolve(argument);
    FtpFileSystem.Item item = tree.item(path);
    var named =
        new FtpFileSystem.Item(text(path), item.directory(), item.length(), item.modified());
    reply(250, "Facts\n " + FtpListFormat.facts(named) + "\nEnd");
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
  void list(String argument, Function<FtpFileSystem.Item, String> form) throws IOException {
    List<String> path = resolve(argument);
    transfer(stream -> tree.list(path, item -> form.apply(item) + "\r\n", stream));
  }

  static String withoutOptions(String argument) {
    return LS_OPTIONS.matcher(argument).replaceFirst("");
  }

  /** Whatever the TYPE, the bytes are the file's own, so that SIZE and REST are exact. */
  void retrieve(String argument) throws IOException {
    long offset = session.getFileOffset();
    List<String> path = resolve(argument);
    transfer(stream -> tree.retrieve(path, offset, stream));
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
