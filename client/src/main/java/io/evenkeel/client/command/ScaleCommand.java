package io.evenkeel.client.command;

import io.evenkeel.appmaster.status.ApplicationStatus;
import io.evenkeel.client.api.EvenkeelClient;
import io.evenkeel.client.cli.Arguments;
import io.evenkeel.client.cli.Command;
import io.evenkeel.client.cli.CommandSpec;
import io.evenkeel.client.cli.Console;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.report.StatusReport;
import io.evenkeel.client.yarn.ApplicationClient;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.settings.Settings;
import java.io.IOException;
import java.util.List;

/** {@code scale N}. */
public final class ScaleCommand implements Command {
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
    try (EvenkeelClient client = Clients.forYarn(invocation)) {
      ApplicationClient application = Clients.application(client, invocation);
      String id = application.id();
      // Counted first, since idle workers are gone by the time the master answers.
      int before = application.status().workers().size();
      ApplicationStatus status = application.scale(wanted);
      console.say(
          id + " is going from " + before + " to " + Quantities.count(wanted, "worker") + ".");
      console.result(StatusReport.json(id, status), List.of());
    }
  }
}
