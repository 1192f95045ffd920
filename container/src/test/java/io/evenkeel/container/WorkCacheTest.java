package io.evenkeel.container;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkReference;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.protocol.AttemptOrder;
import io.evenkeel.common.protocol.WorkerOrders;
import io.evenkeel.common.rpc.ListeningPort;
import io.evenkeel.common.rpc.RouteTable;
import io.evenkeel.common.rpc.RpcClient;
import io.evenkeel.common.rpc.RpcFactory;
import io.evenkeel.common.rpc.Secret;
import io.evenkeel.common.rpc.WorkerRoutes;
import io.evenkeel.common.settings.PortRange;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WorkCacheTest {
  private final RpcFactory network = new RpcFactory(Secret.random());
  private final RpcClient client = network.connect();
  private final WorkCache cache = new WorkCache(client);
  private final List<WorkReference> fetched = new CopyOnWriteArrayList<>();
  private ListeningPort master;

  @BeforeEach
  void listen() throws IOException {
    RouteTable routes =
        new RouteTable()
            .add(
                WorkerRoutes.WORK,
                (fetch, answer) -> {
                  fetched.add(fetch.work());
                  if (!fetch.work().stage().equals("gone")) {
                    Json.write(workOf(fetch.work()), answer.asStream());
                  }
                });
    master = network.listen("test", "127.0.0.1", new PortRange(0, 0), routes);
  }

  @AfterEach
  void close() {
    client.close();
    master.close();
  }

  @Test
  void aStagesWorkIsFetchedOnceFromEachMaster() throws IOException {
    WorkReference first = new WorkReference(1, "job", "stage");
    WorkReference second = new WorkReference(2, "job", "stage");

    for (WorkReference reference : List.of(first, first, second, second)) {
      assertThat(resolve(reference)).isEqualTo(workOf(reference));
    }
    assertThat(fetched).containsExactly(first, second);
  }

  @Test
  void oldWorkIsForgotten() throws IOException {
    for (int stage = 0; stage <= 20; stage++) {
      resolve(new WorkReference(1, "job", "stage-" + stage % 20));
    }
    assertThat(fetched).hasSize(21);
  }

  @Test
  void ordersThatHaveBeenReplacedAreNotDelivered() {
    assertThatIOException()
        .isThrownBy(() -> resolve(new WorkReference(1, "job", "gone")))
        .withMessageContaining("no longer orders");
  }

  private Work resolve(WorkReference work) throws IOException {
    AttemptOrder order =
        new AttemptOrder("attempt", work.job(), work.stage(), work, new Range(0, 1), false, 1);
    return cache
        .resolve(new WorkerOrders(1, List.of(order), List.of()), "worker", master.address())
        .orders()
        .get(0)
        .work();
  }

  /** This module knows no kind of work, so another reference does duty for one. */
  private static Work workOf(WorkReference reference) {
    return new WorkReference(0, "the work of", reference.toString());
  }
}
