package io.evenkeel.appmaster.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.rpc.WorkerRoutes;
import org.junit.jupiter.api.Test;

class PendingOrdersTest {
  @Test
  void trustsAWorkersReportsFromTheSecondAfterItsFirstPoll() {
    PendingOrders pendingOrders = new PendingOrders();
    assertThat(pendingOrders.noteReport("w")).isFalse();
    assertThat(pendingOrders.noteReport("w")).isFalse();

    assertThat(pendingOrders.poll(new WorkerRoutes.Poll("w", 0))).isNotNull();
    assertThat(pendingOrders.noteReport("w")).isFalse();
    assertThat(pendingOrders.noteReport("w")).isTrue();

    assertThat(pendingOrders.poll(new WorkerRoutes.Poll("w", 0))).isNotNull();
    assertThat(pendingOrders.noteReport("w")).isTrue();
  }
}
