package io.evenkeel.client.command;

import io.evenkeel.client.cli.Arguments;
import io.evenkeel.client.cli.Command;
import io.evenkeel.client.cli.CommandSpec;
import io.evenkeel.client.cli.Console;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.yarn.ApplicationClient;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.rpc.Route;
import io.evenkeel.transfer.gateway.GatewayRoutes;
import io.evenkeel.transfer.settings.TransferSettings;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.cli.Option;

/** The commands for links to what an application serves. */
public final class LinkCommands {
  private LinkCommands() {}

  /** {@code url PATH}. */
  public static final class Url implements Command {
    private static final Option METALINK =
        SharedOptions.flag(
            "metalink", "For aria2, which then fetches from several workers at once.");
    private static final Option FTP = SharedOptions.flag("ftp", "For an FTP client.");
    private static final Pattern WGET_PATTERN = Pattern.compile("[*?\\[\\]]");

    @Override
    public CommandSpec spec() {
      return new CommandSpec(
          "url",
          List.of("PATH"),
          "Print a link to a file or a directory that an application serves.",
          "Whoever has the link can read that path until it expires, with curl -L, wget, aria2 or a"
              + " browser. A file's link stops working if the file changes.",
          List.of(
              "url /data/model.bin --app application_1767225600000_0001 --expires 2h",
              "url /data/model.bin --app application_1767225600000_0001 --metalink"),
          SharedOptions.forControl(
              METALINK, FTP, SharedOptions.of(TransferSettings.LINK_LIFETIME)));
    }

    @Override
    public void run(Invocation invocation) throws IOException {
      GatewayRoutes.Form form = form(invocation.arguments());
      URI path = invocation.resolve(invocation.arguments().operands().get(0));
      long seconds = invocation.setting(TransferSettings.LINK_LIFETIME).toSeconds();
      ApplicationClient application = invocation.application();
      GatewayRoutes.Link link =
          application.callGateway(
              GatewayRoutes.LINK, new GatewayRoutes.LinkRequest(path, form, seconds));
      Console console = invocation.console();
      console.say("Link " + link.id() + " works until " + link.expires() + ".");
      if (link.open()) {
        console.warn(
            FileSystems.display(path)
                + " is still being written. The link gives the bytes that it has now, and stops"
                + " working when the file is closed.");
      }
      if (link.uncertified()) {
        console.warn(
            "The certificate does not name the master's host, so clients will refuse this link."
                + " Start again with one that does, or choose that host with --master-node-label.");
      }
      if (form == GatewayRoutes.Form.FTP && WGET_PATTERN.matcher(FileSystems.name(path)).find()) {
        console.say("wget takes this name for a pattern unless it is given --no-glob.");
      }

      console.note("url", link.url());
      console.note("link", link.id());
      console.note("expires", link.expires());
      console.succeeded(application.id(), List.of(link.url()));
    }

    private static GatewayRoutes.Form form(Arguments arguments) {
      if (arguments.has(METALINK) && arguments.has(FTP)) {
        throw new BadInputException("A link is of one kind. Choose --metalink or --ftp.");
      }
      return arguments.has(METALINK)
          ? GatewayRoutes.Form.METALINK
          : arguments.has(FTP) ? GatewayRoutes.Form.FTP : GatewayRoutes.Form.HTTP;
    }
  }

  /** {@code revoke}. */
  public static final class Revoke implements Command {
    @Override
    public CommandSpec spec() {
      return new CommandSpec(
          "revoke",
          List.of(),
          "Revoke every link to what an application serves.",
          "Downloads that are under way are ended. Links that url prints afterwards work.",
          List.of("revoke --app application_1767225600000_0001"),
          SharedOptions.forControl());
    }

    @Override
    public void run(Invocation invocation) throws IOException {
      ApplicationClient application = invocation.application();

      application.callGateway(GatewayRoutes.REVOKE, new Route.Empty());
      invocation.console().say("Every link to " + application.id() + " has been revoked.");
      invocation.console().succeeded(application.id(), List.of());
    }
  }
}
