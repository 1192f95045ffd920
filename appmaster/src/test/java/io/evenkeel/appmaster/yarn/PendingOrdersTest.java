package io.evenkeel.appmaster.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.rpc.WorkerRoutes;
import org.junit.jupiter.api.Test;

class PendingOrdersTest {
  @Test
  void trustsAWorkersReportsFromTheSecondAfterItsFirstPoll() {
    PendingOrders mailboxes = new PendingOrders();
    assertThat(mailboxes.noteReport("w")).isFalse();
    assertThat(mailboxes.noteReport("w")).isFalse();

    assertThat(mailboxes.poll(new WorkerRoutes.Poll("w", 0))).isNotNull();
    assertThat(mailboxes.noteReport("w")).isFalse();
    assertThat(mailboxes.noteReport("w")).isTrue();

    assertThat(mailboxes.poll(new WorkerRoutes.Poll("w", 0))).isNotNull();
    assertThat(mailboxes.noteReport("w")).isTrue();
  }
}
