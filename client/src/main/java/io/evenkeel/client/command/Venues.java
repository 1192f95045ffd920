package io.evenkeel.client.command;

import io.evenkeel.client.cli.Arguments;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.job.Venue;
import io.evenkeel.client.local.LocalVenue;
import io.evenkeel.client.yarn.StandingVenue;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.settings.Setting;
import java.io.IOException;
import java.util.Optional;

/** Chooses where a command's work runs, from {@code --app}, {@code --local} and {@code --yarn}. */
final class Venues {
  private Venues() {}

  /** Empty if the work needs a new application. */
  static Optional<Venue> existing(Invocation invocation) throws IOException {
    Arguments arguments = invocation.arguments();
    Optional<String> application = arguments.value(SharedOptions.APP);
    boolean wantsYarn =
        application.isPresent()
            || arguments.has(SharedOptions.YARN)
            || arguments.has(SharedOptions.DETACH);
    if (arguments.has(SharedOptions.LOCAL)) {
      if (wantsYarn) {
        throw new BadInputException(
            "--local runs the job in this process, so it cannot go with --app, --yarn or"
                + " --detach.");
      }
      return Optional.of(new LocalVenue(invocation));
    }
    if (invocation.installation().lacksHadoop() && !wantsYarn) {
      invocation
          .console()
          .say("No Hadoop is configured, so this runs on this machine, as with --local.");
      return Optional.of(new LocalVenue(invocation));
    }
    requireHadoop(invocation);
    if (application.isEmpty()) {
      return Optional.empty();
    }
    for (Setting<?> setting : SharedOptions.applicationSettings()) {
      if (arguments.value(setting).isPresent()) {
        invocation
            .console()
            .warn(
                "--"
                    + setting.option()
                    + " is ignored: it shapes a new application, and --app names an existing one.");
      }
    }
    return Optional.of(StandingVenue.forJobs(application.get(), invocation));
  }

  /** The application that {@code --app} must name. */
  static StandingVenue named(Invocation invocation) throws IOException {
    requireHadoop(invocation);
    String id =
        invocation
            .arguments()
            .value(SharedOptions.APP)
            .orElseThrow(
                () ->
                    new BadInputException(
                        "Name the application with --app ID. `evenkeel status` lists yours."));
    return StandingVenue.named(id, invocation);
  }

  static void requireHadoop(Invocation invocation) {
    if (invocation.installation().lacksHadoop()) {
      throw new BadInputException(
          "This needs YARN, and no Hadoop is configured. Set HADOOP_CONF_DIR, or start a cluster"
              + " with `bin/evenkeel sandbox up`.");
    }
  }
}
