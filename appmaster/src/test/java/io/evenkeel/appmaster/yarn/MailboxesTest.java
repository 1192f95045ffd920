package io.evenkeel.appmaster.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.control.WorkerRoutes;
import org.junit.jupiter.api.Test;

class MailboxesTest {
  @Test
  void trustsAWorkersReportsFromTheSecondAfterItsFirstPoll() {
    Mailboxes mailboxes = new Mailboxes();
    assertThat(mailboxes.noteReport("w")).isFalse();
    assertThat(mailboxes.noteReport("w")).isFalse();

    assertThat(mailboxes.poll(new WorkerRoutes.Poll("w", 0))).isNotNull();
    assertThat(mailboxes.noteReport("w")).isFalse();
    assertThat(mailboxes.noteReport("w")).isTrue();

    assertThat(mailboxes.poll(new WorkerRoutes.Poll("w", 0))).isNotNull();
    assertThat(mailboxes.noteReport("w")).isTrue();
  }
}
