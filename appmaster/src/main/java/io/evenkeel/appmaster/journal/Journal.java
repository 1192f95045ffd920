package io.evenkeel.appmaster.journal;

import java.util.concurrent.CompletableFuture;

/** Where a master records what its successor would need. */
public interface Journal {
  /**
   * Completes when this entry and all before it, even those whose append failed, would survive the
   * master's death. It never completes for a master that has been replaced. Appending a job's
   * latest entry again changes nothing, so that is how to retry.
   */
  CompletableFuture<Void> append(JournalEntry entry);

  /**
   * Lets later checkpoints leave out the results of a job that has been cleaned up. This needs no
   * entry, since a successor that finds them only cleans up again.
   */
  default void forgetResults(String jobId) {}

  /** For a master that can have no successor. */
  static Journal none() {
    return entry -> CompletableFuture.completedFuture(null);
  }
}
