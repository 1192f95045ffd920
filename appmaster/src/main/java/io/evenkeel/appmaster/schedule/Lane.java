package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.job.Stage;
import java.util.function.Function;

/** One job's tasks for one worker. */
final class Lane {
  /** Held by the scheduler, so that moving them costs no message. */
  final TaskQueue queued;

  /** Asked of other workers, which have yet to confirm. */
  final TaskQueue expected;

  /** When this job is next due on this worker. See {@link Dispatcher}. */
  double turn;

  Lane(Function<Stage, Equivalent> equivalents) {
    queued = new TaskQueue(equivalents);
    expected = new TaskQueue(equivalents);
  }

  double cost() {
    return queued.cost() + expected.cost();
  }
}
