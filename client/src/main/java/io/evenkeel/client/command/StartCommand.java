package io.evenkeel.client.command;

import io.evenkeel.client.cli.Command;
import io.evenkeel.client.cli.CommandSpec;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.yarn.StandingVenue;
import java.io.IOException;
import java.util.List;

/** {@code start}. */
public final class StartCommand implements Command {
  @Override
  public CommandSpec spec() {
    return new CommandSpec(
        "start",
        List.of(),
        "Start a standing application and print its id.",
        "Its workers stay warm, and are shared fairly among the jobs that are sent to it with"
            + " --app. Only you can use it.",
        List.of("start --workers 8 --worker-memory 4g --idle-timeout 2h"),
        SharedOptions.forStart());
  }

  @Override
  public void run(Invocation invocation) throws IOException {
    Venues.requireHadoop(invocation);
    try (StandingVenue venue = StandingVenue.start(invocation)) {
      String id = venue.application().id().toString();
      invocation.console().result(Results.succeeded(id), List.of(id));
    }
  }
}
