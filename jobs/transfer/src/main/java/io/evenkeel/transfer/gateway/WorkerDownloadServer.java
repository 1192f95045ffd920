package io.evenkeel.transfer.gateway;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.rpc.ListeningPort;
import io.evenkeel.common.rpc.TlsKey;
import io.evenkeel.common.service.MasterRpc;
import io.evenkeel.common.settings.PortRange;
import io.evenkeel.transfer.download.DownloadException;
import io.evenkeel.transfer.download.DownloadLimits;
import io.evenkeel.transfer.download.ResponseBody;
import io.evenkeel.transfer.http.HttpExchange;
import io.evenkeel.transfer.http.HttpListener;
import io.evenkeel.transfer.http.HttpResponse;
import java.io.IOException;
import java.util.Optional;

/**
 * A worker's HTTP port for downloads. It forwards each request to the master, which decides the
 * response, then sends the bytes and reports the outcome.
 */
public final class WorkerDownloadServer implements HttpExchange.Responder, AutoCloseable {

  private final String workerId;
  private final MasterRpc master;
  private final DownloadSender sender;
  private final int connections;

  public WorkerDownloadServer(
      String workerId, MasterRpc master, ResponseBody.BlockSender source, DownloadLimits limits) {
    this.workerId = workerId;
    this.master = master;
    this.sender =
        new DownloadSender(limits, source, report -> master.call(GatewayRoutes.REPORT, report));
    this.connections = limits.httpConnections();
  }

  /** Opens its port, unless clients would refuse the operator's certificate on this host. */
  public Optional<ListeningPort> listen(String host, PortRange ports, Optional<TlsKey> tls)
      throws IOException {
    return tls.isPresent() && !tls.get().covers(host)
        ? Optional.empty()
        : Optional.of(HttpListener.open(host, ports, tls, connections, this));
  }

  @Override
  public void answer(HttpExchange exchange) throws IOException {
    var request = new GatewayRoutes.ForwardedRequest(workerId, exchange.request());
    GatewayRoutes.ForwardedResponse answer =
        master
            .call(GatewayRoutes.FORWARD, request)
            .orElseThrow(() -> DownloadException.busy("The application's master is away."));
    HttpResponse response = answer.response();
    if (answer.permit() == null) {
      exchange.reply(response);
    } else {
      sender.send(answer.permit(), requireNonNull(response.body()), exchange.open(response));
    }
  }

  @Override
  public void close() {
    sender.close();
  }
}
