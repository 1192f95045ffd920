package io.evenkeel.appmaster.master;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.appmaster.journal.JournalEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class JobJournalTest {
  @Test
  void aFlushRepeatsTheLatestEntryUntilItIsDurableAndNoLonger() {
    List<JournalEntry> appended = new ArrayList<>();
    JobJournal journal =
        new JobJournal(
            entry -> {
              appended.add(entry);
              return appended.size() < 3
                  ? CompletableFuture.failedFuture(new IOException("quota exceeded"))
                  : CompletableFuture.completedFuture(null);
            });
    JournalEntry entry = new JournalEntry.Committing("job");

    assertThat(journal.append(entry)).isCompletedExceptionally();
    assertThat(journal.flush()).isCompletedExceptionally();
    assertThat(journal.flush()).isCompleted();
    assertThat(journal.flush()).isCompleted();
    assertThat(appended).containsExactly(entry, entry, entry);
  }
}
