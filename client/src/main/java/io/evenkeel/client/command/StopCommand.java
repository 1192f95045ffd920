package io.evenkeel.client.command;

import io.evenkeel.client.api.EvenkeelClient;
import io.evenkeel.client.cli.Command;
import io.evenkeel.client.cli.CommandSpec;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.yarn.ApplicationClient;
import java.io.IOException;
import java.util.List;

/** {@code stop}. */
public final class StopCommand implements Command {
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
    try (EvenkeelClient client = Clients.forYarn(invocation)) {
      ApplicationClient application = Clients.application(client, invocation);

      application.stop();
      invocation.console().say(application.id() + " has ended.");
      invocation.console().succeeded(application.id(), List.of());
    }
  }
}
