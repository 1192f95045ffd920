package io.evenkeel.appmaster.master;

import io.evenkeel.appmaster.journal.Journal;
import io.evenkeel.appmaster.journal.JournalEntry;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One job's appends to the journal, which can be awaited together. */
final class JobJournal implements Journal {
  private final Journal journal;
  private @Nullable JournalEntry latest;
  private CompletableFuture<Void> durable = CompletableFuture.completedFuture(null);

  JobJournal(Journal journal) {
    this.journal = journal;
  }

  @Override
  public synchronized CompletableFuture<Void> append(JournalEntry entry) {
    latest = entry;
    durable = journal.append(entry);
    return durable;
  }

  /**
   * An entry is durable only with all before it, so after a failure the latest is enough to repeat.
   */
  synchronized CompletableFuture<Void> flush() {
    return latest != null && durable.isCompletedExceptionally() ? append(latest) : durable;
  }
}
