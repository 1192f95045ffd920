package io.evenkeel.common.wire;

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
  private static final String LOGIN = FtpLogin.class.getName();
  private static final String FEATURES =
      "Features\n EPSV\n MDTM\n MLST type*;size*;modify*;\n REST STREAM\n SIZE\n TVFS\n UTF8\n";

  private interface Action {
    void run(FtpLogin login, String argument) throws IOException;
  }

  private final CommandFactory stock = new CommandFactoryFactory().createCommandFactory();
  private final FtpSite site;
  private final FtpChannels channels;

  FtpCommands(FtpSite site, FtpChannels channels) {
    this.site = site;
    this.channels = channels;
  }

  @Override
  public @Nullable Command getCommand(String name) {
    return switch (name) {
      case "USER", "QUIT", "NOOP", "SYST", "TYPE", "STRU", "OPTS", "REST", "ABOR" ->
          stock.getCommand(name);
      case "PASS" -> (session, context, request) -> logIn(session, argument(request));
      case "FEAT" -> fixed(211, FEATURES + (isEncrypted() ? " PBSZ\n PROT\n" : "") + "End");
      case "PBSZ" -> isEncrypted() ? fixed(200, "PBSZ=0") : null;
      case "PROT" -> isEncrypted() ? FtpCommands::protect : null;
      case "PWD" -> of((login, none) -> login.printDirectory());
      case "CWD" -> of(FtpLogin::changeDirectory);
      case "CDUP" -> of((login, none) -> login.changeDirectory(".."));
      case "SIZE" -> of(FtpLogin::size);
      case "MDTM" -> of(FtpLogin::time);
      case "MLST" -> of(FtpLogin::facts);
      case "PASV" -> of((login, none) -> login.passive());
      case "EPSV" -> of(FtpLogin::extendedPassive);
      case "LIST" -> of((login, path) -> login.list(FtpLogin.withoutOptions(path), FtpLines::unix));
      case "NLST" ->
          of((login, path) -> login.list(FtpLogin.withoutOptions(path), FtpSite.Item::name));
      case "MLSD" -> of((login, path) -> login.list(path, FtpLines::facts));
      case "RETR" -> of(FtpLogin::retrieve);
      case "PORT", "EPRT" -> fixed(502, "Only passive mode is offered.");
      case "STOR", "STOU", "APPE", "DELE", "MKD", "RMD", "RNFR", "RNTO", "MFMT" ->
          fixed(550, "This server is read-only.");
      default -> null;
    };
  }

  private boolean isEncrypted() {
    return channels.tls().isPresent();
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
      FtpLogin login = new FtpLogin(session, site.logIn(user, password, client), channels);
      BaseUser account = new BaseUser();
      account.setName(user);
      session.setUser(account);
      session.setAttribute(LOGIN, login);
      session.getCloseFuture().addListener(closed -> login.close());
      session.getConfig().setBothIdleTime(FtpPort.IDLE_SECONDS);
      session.write(new DefaultFtpReply(230, "Logged in."));
    } catch (IOException e) {
      session.write(new DefaultFtpReply(530, Refusal.of(e).reason()));
      session.closeOnFlush();
    }
  }

  private static Command of(Action action) {
    return (session, context, request) -> {
      try {
        action.run((FtpLogin) session.getAttribute(LOGIN), argument(request));
      } catch (IOException | RuntimeException e) {
        if (!(e instanceof Refusal)) {
          LOG.warn("{} failed", request.getCommand(), e);
        }
        Refusal refusal = Refusal.of(e);
        session.write(new DefaultFtpReply(refusal.kind().ftp, refusal.reason()));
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
