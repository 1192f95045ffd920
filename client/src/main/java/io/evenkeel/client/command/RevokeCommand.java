package io.evenkeel.client.command;

import io.evenkeel.client.api.EvenkeelClient;
import io.evenkeel.client.cli.Command;
import io.evenkeel.client.cli.CommandSpec;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.yarn.ApplicationClient;
import io.evenkeel.common.rpc.Route;
import io.evenkeel.transfer.gateway.GatewayRoutes;
import java.io.IOException;
import java.util.List;

/** {@code revoke}. */
public final class RevokeCommand implements Command {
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
    try (EvenkeelClient client = Clients.forYarn(invocation)) {
      ApplicationClient application = Clients.application(client, invocation);

      application.callGateway(GatewayRoutes.REVOKE, new Route.Empty());
      invocation.console().say("Every link to " + application.id() + " has been revoked.");
      invocation.console().succeeded(application.id(), List.of());
    }
  }
}
