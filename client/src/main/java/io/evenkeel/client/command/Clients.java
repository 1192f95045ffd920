package io.evenkeel.client.command;

import io.evenkeel.client.api.EvenkeelClient;
import io.evenkeel.client.cli.Arguments;
import io.evenkeel.client.cli.Console;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.job.Installation;
import io.evenkeel.client.yarn.ApplicationClient;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.settings.Setting;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;

/** Opens the client that {@code --app}, {@code --local} and {@code --yarn} ask for. */
final class Clients {
  private Clients() {}

  /** For a command that runs jobs. */
  static EvenkeelClient forJobs(Invocation invocation) throws IOException {
    Arguments arguments = invocation.arguments();
    Console console = invocation.console();
    Optional<String> application = arguments.value(SharedOptions.APP);
    if (isLocal(arguments)) {
      if (!arguments.has(SharedOptions.LOCAL)) {
        console.say("No Hadoop is configured, so this runs on this machine, as with --local.");
      }
      return EvenkeelClient.local(invocation.context());
    }
    EvenkeelClient client = forYarn(invocation);
    if (application.isEmpty()) {
      return client;
    }
    for (Setting<?> setting : SharedOptions.applicationSettings()) {
      if (arguments.value(setting).isPresent()) {
        console.warn(
            "--%s is ignored: it shapes a new application, and --app names an existing one."
                .formatted(setting.option()));
      }
    }
    try {
      return client.in(client.application(application.get()));
    } catch (IOException | RuntimeException e) {
      client.close();
      throw e;
    }
  }

  static EvenkeelClient forYarn(Invocation invocation) {
    if (Installation.lacksHadoop()) {
      throw new BadInputException(
          "This needs YARN, and no Hadoop is configured. Set HADOOP_CONF_DIR, or start a cluster"
              + " with `bin/evenkeel sandbox up`.");
    }
    return new EvenkeelClient(invocation.context());
  }

  /** Whether jobs are to run in this process. */
  static boolean isLocal(Arguments arguments) {
    boolean wantsYarn =
        Stream.of(SharedOptions.APP, SharedOptions.YARN, SharedOptions.DETACH)
            .anyMatch(arguments::has);
    if (arguments.has(SharedOptions.LOCAL) && wantsYarn) {
      throw new BadInputException(
          "--local runs the job in this process, so it cannot go with --app, --yarn or --detach.");
    }
    return arguments.has(SharedOptions.LOCAL) || (Installation.lacksHadoop() && !wantsYarn);
  }

  /** The application that {@code --app} must name. */
  static ApplicationClient application(EvenkeelClient client, Invocation invocation)
      throws IOException {
    Optional<String> id = invocation.arguments().value(SharedOptions.APP);
    if (id.isEmpty()) {
      throw new BadInputException(
          "Name the application with --app ID. `evenkeel status` lists yours.");
    }
    return client.application(id.get());
  }
}
