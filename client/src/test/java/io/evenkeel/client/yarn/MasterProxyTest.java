package io.evenkeel.client.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchIOException;

import io.evenkeel.appmaster.master.ClientRoutes;
import io.evenkeel.common.rpc.ListeningPort;
import io.evenkeel.common.rpc.Route;
import io.evenkeel.common.rpc.RouteTable;
import io.evenkeel.common.rpc.RpcClient;
import io.evenkeel.common.rpc.RpcFactory;
import io.evenkeel.common.rpc.Secret;
import io.evenkeel.common.settings.PortRange;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.Test;

class MasterProxyTest {
  @Test
  void speaksOfAFirewallOnlyIfNoConnectionCouldBeMade() throws IOException {
    URI address;
    try (ListeningPort master =
        new RpcFactory(Secret.random())
            .listen("test", "127.0.0.1", new PortRange(0, 0), new RouteTable())) {
      address = master.address();
      assertThat(errorAfterCalling(address))
          .contains("refused our secret", "yarn logs")
          .doesNotContain("firewall", "port");
    }
    assertThat(errorAfterCalling(address))
        .contains("Connection refused", "firewall", "evenkeel.master.control-ports");
  }

  private static String errorAfterCalling(URI master) {
    try (RpcClient caller = new RpcFactory(Secret.random()).connect()) {
      IOException failure =
          catchIOException(() -> caller.call(master, ClientRoutes.STATUS, new Route.Empty()));
      return MasterProxy.neverAnswered(ApplicationId.newInstance(1, 1), failure).toString();
    }
  }
}
