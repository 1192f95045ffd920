package io.evenkeel.transfer.server;

import io.evenkeel.common.json.Json;
import io.evenkeel.common.rpc.ByteSink;
import io.evenkeel.common.rpc.Routes;
import io.evenkeel.common.rpc.RpcClient;
import io.evenkeel.transfer.protocol.DataRoutes;
import io.evenkeel.transfer.source.Lister;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The master's streaming routes: it relays workers' bytes and lists directories. */
public final class MasterDataServer {
  private final Function<String, CompletableFuture<Optional<URI>>> workerData;
  private final RpcClient workers;
  private final Lister lister;

  /** {@code workerData} knows the registered workers, and nothing is relayed to any other place. */
  public MasterDataServer(
      Function<String, CompletableFuture<Optional<URI>>> workerData,
      RpcClient workers,
      Lister lister) {
    this.workerData = workerData;
    this.workers = workers;
    this.lister = lister;
  }

  public void addTo(Routes routes) {
    routes.add(DataRoutes.RELAY, this::relay).add(DataRoutes.LIST, this::list);
  }

  private void relay(DataRoutes.Relayed relayed, ByteSink answer) throws IOException {
    URI worker =
        workerData
            .apply(relayed.workerId())
            .join()
            .orElseThrow(() -> new IOException(relayed.workerId() + " is not a worker"));
    workers.call(worker, DataRoutes.SEND, relayed.request(), answer);
  }

  private void list(DataRoutes.Listing listing, ByteSink answer) throws IOException {
    lister.listMatches(
        listing.path(),
        entry -> {
          byte[] json = Json.write(entry);
          answer.write(ByteBuffer.allocate(json.length + 1).put(json).put((byte) '\n').flip());
        });
  }
}
