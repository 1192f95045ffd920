package io.evenkeel.transfer.ftp;

import static io.evenkeel.transfer.ftp.FtpUserSession.withoutOptions;

import io.evenkeel.transfer.download.DownloadException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Objects;
import org.apache.ftpserver.command.Command;
import org.apache.ftpserver.command.CommandFactory;
import org.apache.ftpserver.command.CommandFactoryFactory;
import org.apache.ftpserver.ftplet.DefaultFtpReply;
import org.apache.ftpserver.ftplet.FtpRequest;
import org.apache.ftpserver.impl.FtpIoSession;
import org.apache.ftpserver.impl.FtpServerContext;
import org.apache.ftpserver.usermanager.impl.BaseUser;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The commands that are answered. FtpServer's own for files would take names for patterns, hold
 * whole directories in memory and give no reason for a refusal.
 */
final class FtpCommands implements CommandFactory {
  private static final Logger LOG = LoggerFactory.getLogger(FtpCommands.class);
  private static final String LOGIN = FtpUserSession.class.getName();
  private static final String FEATURES =
      "Features\n EPSV\n MDTM\n MLST type*;size*;modify*;\n REST STREAM\n SIZE\n TVFS\n UTF8\n";

  private interface Action {
    void run(FtpUserSession login, String argument) throws IOException;
  }

  private final CommandFactory builtIn = new CommandFactoryFactory().createCommandFactory();
  private final FtpFileSystem.Authenticator authenticator;
  private final FtpDataConnection.Config dataConfig;

  FtpCommands(FtpFileSystem.Authenticator authenticator, FtpDataConnection.Config dataConfig) {
    this.authenticator = authenticator;
    this.dataConfig = dataConfig;
  }

  @Override
  public @Nullable Command getCommand(String name) {
    return switch (name) {
      case "USER", "QUIT", "NOOP", "SYST", "TYPE", "STRU", "OPTS", "REST", "ABOR" ->
          builtIn.getCommand(name);
      case "PASS" -> (session, context, request) -> logIn(session, argument(request));
      case "FEAT" -> fixed(211, FEATURES + (isEncrypted() ? " PBSZ\n PROT\n" : "") + "End");
      case "PBSZ" -> isEncrypted() ? fixed(200, "PBSZ=0") : null;
      case "PROT" -> isEncrypted() ? FtpCommands::protect : null;
      case "PWD" -> of((login, none) -> login.printDirectory());
      case "CWD" -> of(FtpUserSession::changeDirectory);
      case "CDUP" -> of((login, none) -> login.changeDirectory(".."));
      case "SIZE" -> of(FtpUserSession::size);
      case "MDTM" -> of(FtpUserSession::time);
      case "MLST" -> of(FtpUserSession::facts);
      case "PASV" -> of((login, none) -> login.passive());
      case "EPSV" -> of(FtpUserSession::extendedPassive);
      case "LIST" -> of((login, path) -> login.list(withoutOptions(path), FtpEntry::unix));
      case "NLST" -> of((login, path) -> login.list(withoutOptions(path), FtpEntry::name));
      case "MLSD" -> of((login, path) -> login.list(path, FtpEntry::facts));
      case "RETR" -> of(FtpUserSession::retrieve);
      case "PORT", "EPRT" -> fixed(502, "Only passive mode is offered.");
      case "STOR", "STOU", "APPE", "DELE", "MKD", "RMD", "RNFR", "RNTO", "MFMT" ->
          fixed(550, "This server is read-only.");
      default -> null;
    };
  }

  private boolean isEncrypted() {
    return dataConfig.tls().isPresent();
  }

  private static void protect(FtpIoSession session, FtpServerContext context, FtpRequest request) {
    session.write(
        argument(request).equalsIgnoreCase("P")
            ? new DefaultFtpReply(200, "Data is encrypted.")
            : new DefaultFtpReply(534, "Data is always encrypted. Send PROT P."));
  }

  private void logIn(FtpIoSession session, String password) {
    String user = session.getUserArgument();
    if (user == null || session.isLoggedIn()) {
      session.write(new DefaultFtpReply(503, "Send USER first."));
      return;
    }
    String client = ((InetSocketAddress) session.getRemoteAddress()).getAddress().getHostAddress();
    try {
      FtpUserSession login =
          new FtpUserSession(session, authenticator.logIn(user, password, client), dataConfig);
      BaseUser account = new BaseUser();
      account.setName(user);
      session.setUser(account);
      session.setAttribute(LOGIN, login);
      session.getCloseFuture().addListener(closed -> login.close());
      session.getConfig().setBothIdleTime(FtpListener.IDLE_SECONDS);
      session.write(new DefaultFtpReply(230, "Logged in."));
    } catch (IOException e) {
      session.write(new DefaultFtpReply(530, DownloadException.of(e).reason()));
      session.closeOnFlush();
    }
  }

  private static Command of(Action action) {
    return (session, context, request) -> {
      try {
        action.run((FtpUserSession) session.getAttribute(LOGIN), argument(request));
      } catch (IOException | RuntimeException e) {
        if (!(e instanceof DownloadException)) {
          LOG.warn("{} failed", request.getCommand(), e);
        }
        DownloadException refusal = DownloadException.of(e);
        session.write(new DefaultFtpReply(refusal.kind().ftpCode(), refusal.reason()));
      }
    };
  }

  private static Command fixed(int code, String text) {
    return (session, context, request) -> session.write(new DefaultFtpReply(code, text));
  }

  private static String argument(FtpRequest request) {
    return Objects.requireNonNullElse(request.getArgument(), "");
  }
}
