package io.evenkeel.client.command;

import io.evenkeel.client.cli.Command;
import io.evenkeel.client.cli.CommandSpec;
import io.evenkeel.client.cli.Failed;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.job.Follower;
import io.evenkeel.client.job.Report;
import io.evenkeel.client.job.Summary;
import io.evenkeel.client.yarn.ApplicationEndedException;
import io.evenkeel.client.yarn.RemoteJob;
import io.evenkeel.client.yarn.StandingVenue;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;

/** {@code wait JOB}. */
public final class WaitCommand implements Command {
  @Override
  public CommandSpec spec() {
    return new CommandSpec(
        "wait",
        List.of("[JOB]"),
        "Follow a job that was started with --detach to its end.",
        "JOB is what --detach printed; --app alone means that application's latest job. The summary"
            + " and the status are the job's own. Ctrl-C leaves the job running.",
        List.of(
            "wait application_1767225600000_0002",
            "wait job_3f9c2a71b04e --app application_1767225600000_0001"),
        Stream.concat(
                SharedOptions.forControl().stream(),
                Stream.of(SharedOptions.REPORT, SharedOptions.OVERWRITE_REPORT))
            .toList());
  }

  @Override
  public void run(Invocation invocation) throws IOException {
    JobReference reference = JobReference.in(invocation);
    Report.check(invocation);
    try (StandingVenue venue = StandingVenue.named(reference.application(), invocation)) {
      RemoteJob job = RemoteJob.find(venue.application(), reference.job(), invocation);
      Summary.print(
          invocation.console(), job.applicationId(), new Follower(invocation).observe(job));
    } catch (ApplicationEndedException e) {
      // The job's summary has been collected before, so only YARN's verdict is left.
      if (reference.job().isPresent()
          || !e.finalStatus().equals(FinalApplicationStatus.SUCCEEDED.name())) {
        throw new Failed(e.failure(), Map.of("applicationId", reference.application()));
      }
      invocation.console().say(e.failure().message());
      if (invocation.arguments().has(SharedOptions.REPORT)) {
        invocation
            .console()
            .warn("There is no report: an earlier `wait` has collected the job's history.");
      }
      invocation.console().result(Results.succeeded(reference.application()), List.of());
    }
  }
}
