package io.evenkeel.appmaster.master;

import io.evenkeel.appmaster.balance.Policies;
import io.evenkeel.appmaster.balance.Policy;
import io.evenkeel.appmaster.journal.Journal;
import io.evenkeel.appmaster.journal.JournalEntry;
import io.evenkeel.appmaster.schedule.JobDescriptor;
import io.evenkeel.appmaster.schedule.RecoveredState;
import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.appmaster.schedule.SchedulerTiming;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.protocol.Failure;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.DoubleSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands planned jobs to the scheduler, with their journal, and lists them for clients. */
final class JobStarter {
  private static final Logger LOG = LoggerFactory.getLogger(JobStarter.class);

  record PlannedJob(JournalEntry.Submitted entry, Job job) {}

  private final Scheduler scheduler;
  private final JobTable jobs;
  private final Journal journal;
  private final FileSystems fileSystems;
  private final Executor io;
  private final DoubleSupplier clockSeconds;

  /** Only the event loop calls it. {@code io} runs the jobs' slow steps. */
  JobStarter(
      Scheduler scheduler,
      JobTable jobs,
      Journal journal,
      FileSystems fileSystems,
      Executor io,
      DoubleSupplier clockSeconds) {
    this.scheduler = scheduler;
    this.jobs = jobs;
    this.journal = journal;
    this.fileSystems = fileSystems;
    this.io = io;
    this.clockSeconds = clockSeconds;
  }

  void start(PlannedJob planned) {
    JobSubmission submission = planned.entry().job();
    // This may refuse the job, which must happen before the journal has it.
    Policy policy = policy(submission.policy(), submission.entropyThreshold());
    LOG.info("{} is {}", submission.id(), submission.request().describe());
    schedule(planned, policy, journal.append(planned.entry()), RecoveredState.none());
  }

  /** Continues a job that an earlier master has journalled. */
  void resume(PlannedJob planned, RecoveredState state) {
    JobSubmission submission = planned.entry().job();
    LOG.info("Resuming {} with {} results", submission.id(), state.completions().size());
    Policy policy = policy(submission.policy(), submission.entropyThreshold());
    schedule(planned, policy, CompletableFuture.completedFuture(null), state);
  }

  /** Lists a job that ended under an earlier master. One with a plan is cleaned up once more. */
  void inheritEnded(JobStatus status, Optional<PlannedJob> plan) {
    CompletableFuture<Void> done = CompletableFuture.completedFuture(null);
    if (plan.isEmpty()) {
      journal.forgetResults(status.id());
    }
    jobs.add(
        status,
        plan.map(planned -> lifecycle(planned, done).cleanUpAgain())
            .orElse(done)
            .thenApply(nothing -> status)
            .exceptionally(failure -> status.withCleanUpWarning(Failure.of(failure).message())));
  }

  static Policy policy(String name, double entropyThreshold) {
    return Policies.named(
        name, entropyThreshold, SchedulerTiming.LIVE_MOVE_SECONDS, new SplittableRandom());
  }

  private void schedule(
      PlannedJob planned, Policy policy, CompletableFuture<Void> inJournal, RecoveredState state) {
    JobSubmission submission = planned.entry().job();
    var descriptor =
        new JobDescriptor(
            submission.id(),
            submission.request().describe(),
            planned.entry().epochMillis(),
            submission.policy(),
            policy,
            submission.timeoutSeconds(),
            submission.slowdown(),
            planned.job(),
            lifecycle(planned, inJournal));
    CompletableFuture<JobStatus> ending = scheduler.submit(descriptor, state);
    jobs.add(scheduler.view().job(submission.id()).orElseThrow(), ending);
    jobs.expectClient(submission, clockSeconds.getAsDouble());
  }

  private JournalledLifecycle lifecycle(PlannedJob planned, CompletableFuture<Void> inJournal) {
    return new JournalledLifecycle(
        planned.entry().job(), planned.job(), inJournal, journal, fileSystems, io);
  }
}
