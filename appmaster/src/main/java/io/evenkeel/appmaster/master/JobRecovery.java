package io.evenkeel.appmaster.master;

import io.evenkeel.appmaster.history.HistoryCache;
import io.evenkeel.appmaster.history.JobDetails;
import io.evenkeel.appmaster.journal.JournalEntry;
import io.evenkeel.appmaster.journal.JournalState;
import io.evenkeel.appmaster.journal.LargeRequestStore;
import io.evenkeel.appmaster.master.JobStarter.PlannedJob;
import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobTypes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A new master's takeover of the jobs in its journal. Reading and planning are slow, so they are
 * all done first, and the event loop then takes every job in one event. That event replays the
 * jobs' results, which holds up nobody: the master has not yet registered or begun to answer.
 */
final class JobRecovery {
  private final JobStarter starter;
  private final Scheduler scheduler;
  private final FileSystems fileSystems;

  JobRecovery(JobStarter starter, Scheduler scheduler, FileSystems fileSystems) {
    this.starter = starter;
    this.scheduler = scheduler;
    this.fileSystems = fileSystems;
  }

  /** Plans the jobs on this thread, and returns the event that takes them over. */
  Runnable prepare(JournalState journal, Function<String, Optional<JobDetails>> checkpoints)
      throws IOException {
    LargeRequestStore requests = new LargeRequestStore(fileSystems);
    List<Runnable> steps = new ArrayList<>();
    List<String> ended = new ArrayList<>();
    for (JournalState.RecordedJob recorded : journal.jobs()) {
      String id = recorded.submitted().job().id();
      Optional<PlannedJob> plan =
          recorded.loadRequest(requests).map(request -> replan(recorded.submitted(), request));
      Optional<JobStatus> ending = recorded.ending();
      if (ending.isPresent()) {
        ended.add(id);
        plan.map(PlannedJob::job).ifPresent(recorded::replayForCleanUp);
        steps.add(() -> starter.inheritEnded(ending.get(), plan));
      } else {
        JobDetails checkpoint = checkpoints.apply(id).orElse(null);
        steps.add(
            () ->
                starter.resume(
                    plan.orElseThrow(),
                    recorded.recoveredState(System.currentTimeMillis()).with(checkpoint)));
      }
    }
    HistoryCache.readLatest(ended, id -> checkpoints.apply(id).map(JobDetails::history))
        .forEach((id, history) -> steps.add(() -> scheduler.inheritHistory(id, history)));
    return () -> steps.forEach(Runnable::run);
  }

  private PlannedJob replan(JournalEntry.Submitted entry, JobRequest request) {
    JobContext context = entry.context(fileSystems);
    try {
      return new PlannedJob(entry, JobTypes.plan(request, context));
    } catch (RuntimeException | Error e) {
      return new PlannedJob(entry, new UnplannedJob(request, context, e));
    }
  }
}
