package io.evenkeel.common.job;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One kind of work, as the scheduler sees it. The methods that emit tasks or describe the job are
 * called one at a time. They do no I/O and depend on nothing but the job's plan and the results so
 * far, so that a new master can replay them. Another thread calls the methods that touch files, one
 * at a time.
 *
 * <p>Unless it is a transfer, whose results are not journalled, a job emits each stage as one task.
 * The scheduler cuts and joins the ranges of a stage freely, and a new master must find each
 * accepted range within a task that the job has emitted.
 */
public interface Job {

  /** The tasks that can run at once. */
  List<Task> firstTasks();

  /** Takes note of a result and returns the tasks that it makes possible. */
  List<Task> onAccepted(AcceptedResult accepted);

  /** Whether {@link #onAccepted} plans stages, and so must not run on the scheduler's thread. */
  default boolean plansFromResults() {
    return false;
  }

  /**
   * The working files that the results since the last call have made obsolete. The master deletes
   * them once those results are durable: until then, a new master might run their readers again.
   */
  default List<URI> takeObsoleteFiles() {
    return List.of();
  }

  /** Why the results so far show that the input is at fault. That ends the job. */
  default Optional<String> refusal() {
    return Optional.empty();
  }

  /** Why the results so far make the rest not worth running. That fails the job. */
  default Optional<String> stopReason() {
    return Optional.empty();
  }

  /** The unit seconds of all the stages, those to come included. Progress is a share of this. */
  double totalUnitSeconds();

  /** Statistics for the job's summary, by their JSON names, such as {@code bytes}. */
  Map<String, Long> statistics();

  /** What the results so far show that the user may not have meant, in whole sentences. */
  default List<String> warnings() {
    return List.of();
  }

  /** The first {@link FailedItem#MAX_LISTED} items that have failed. Every status asks for them. */
  default List<FailedItem> failedItems() {
    return List.of();
  }

  /** The least space that its result takes, or 0 if the plan does not tell. */
  default long minResultBytes() {
    return 0;
  }

  /** Makes the place that attempts write to. A new master may call it again. */
  default void prepare() throws IOException {}

  /**
   * Publishes the result, once every task has one. A new master calls it again if the last one died
   * at any point within it.
   */
  default void commit() throws IOException {}

  /** Removes all that the job wrote except a published result. It follows every ending. */
  default void cleanUp() throws IOException {}
}
