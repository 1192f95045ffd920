package io.evenkeel.client.command;

import io.evenkeel.appmaster.status.ApplicationStatus;
import io.evenkeel.client.cli.Arguments;
import io.evenkeel.client.cli.Command;
import io.evenkeel.client.cli.CommandSpec;
import io.evenkeel.client.cli.Console;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.report.StatusReport;
import io.evenkeel.client.yarn.ApplicationClient;
import io.evenkeel.client.yarn.ClientSecurity;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.settings.Setting;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.transfer.settings.TransferSettings;
import io.evenkeel.transfer.source.GlobResolver;
import io.evenkeel.transfer.source.SourceEntry;
import io.evenkeel.transfer.source.SourceLister;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** The commands that start, resize and end a standing application. */
public final class ApplicationCommands {
  private ApplicationCommands() {}

  /** {@code start}. */
  public static final class Start implements Command {
    private static final Option SERVE =
        SharedOptions.value(
            "serve",
            "DIR",
            "Serve this directory over HTTP and FTP, to those who have a link from url.");

    @Override
    public CommandSpec spec() {
      return new CommandSpec(
          "start",
          List.of(),
          "Start a standing application and print its id.",
          "Its workers stay warm, and are shared fairly among the jobs that are sent to it with"
              + " --app. Only you can use it. With --serve it runs until it is stopped.",
          List.of("start --workers 8 --worker-memory 4g --idle-timeout 2h", "start --serve /data"),
          SharedOptions.forStart(
              SERVE,
              SharedOptions.of(TransferSettings.SERVE_BY_RELAY),
              SharedOptions.of(TransferSettings.SERVE_CERTIFICATE)));
    }

    @Override
    public void run(Invocation invocation) throws IOException {
      Console console = invocation.console();
      invocation.requireHadoop();
      URI served = served(invocation);
      String id = invocation.client().start(served).id();
      if (served != null) {
        console.say(
            "Serving %s. For a link: evenkeel url PATH --app %s"
                .formatted(FileSystems.display(served), id));
      }
      console.succeeded(id, List.of(id));
    }

    private static @Nullable URI served(Invocation invocation) throws IOException {
      Arguments arguments = invocation.arguments();
      Console console = invocation.console();
      Optional<String> named = arguments.value(SERVE);
      if (named.isEmpty()) {
        for (Setting<?> setting :
            List.of(TransferSettings.SERVE_BY_RELAY, TransferSettings.SERVE_CERTIFICATE)) {
          if (arguments.value(setting).isPresent()) {
            throw new BadInputException("--" + setting.option() + " needs --serve DIR.");
          }
        }
        return null;
      }
      if (ClientSecurity.wantsTls(invocation.context().configuration())
          && invocation.setting(TransferSettings.SERVE_CERTIFICATE).isEmpty()) {
        console.warn(
            "Downloads by HTTP and FTP are not encrypted, although the application's own traffic"
                + " is. For HTTPS and FTPS, give --serve-certificate.");
      }
      URI directory = invocation.resolve(named.get());
      List<SourceEntry> found =
          new GlobResolver(new SourceLister(invocation.fileSystems())).expand(directory);
      if (found.size() > 1 || !found.get(0).directory()) {
        throw new BadInputException(
            FileSystems.display(directory)
                + " is not one directory. Serve the directory above it, and choose what to share"
                + " with `evenkeel url`.");
      }
      if (arguments.value(Settings.IDLE_TIMEOUT).isPresent()) {
        console.warn("--idle-timeout is ignored: a serving application runs until it is stopped.");
      }
      return found.get(0).path();
    }
  }

  /** {@code scale N}. */
  public static final class Scale implements Command {
    @Override
    public CommandSpec spec() {
      return new CommandSpec(
          "scale",
          List.of("N"),
          "Change an application's number of workers.",
          "New workers join running jobs. Workers that are no longer wanted finish what they hold"
              + " first. At 0, jobs wait.",
          List.of("scale 16 --app application_1767225600000_0001"),
          SharedOptions.forControl());
    }

    @Override
    public void run(Invocation invocation) throws IOException {
      Console console = invocation.console();
      String operand = invocation.arguments().operands().get(0);
      int wanted = (int) Arguments.number("N", operand, 0, Settings.MAX_WORKERS);
      ApplicationClient application = invocation.application();
      String id = application.id();
      // Counted first, since idle workers are gone by the time the master answers.
      int before = application.status().workers().size();
      ApplicationStatus status = application.scale(wanted);
      console.say(
          id + " is going from " + before + " to " + Quantities.count(wanted, "worker") + ".");
      console.result(StatusReport.json(id, status), List.of());
    }
  }

  /** {@code stop}. */
  public static final class Stop implements Command {
    @Override
    public CommandSpec spec() {
      return new CommandSpec(
          "stop",
          List.of(),
          "End an application.",
          "Its running jobs are cancelled. Stopping one that has ended already does no harm.",
          List.of("stop --app application_1767225600000_0001"),
          SharedOptions.forControl());
    }

    @Override
    public void run(Invocation invocation) throws IOException {
      ApplicationClient application = invocation.application();

      application.stop();
      invocation.console().say(application.id() + " has ended.");
      invocation.console().succeeded(application.id(), List.of());
    }
  }
}
