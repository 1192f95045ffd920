package io.evenkeel.client.command;

import io.evenkeel.client.api.EvenkeelClient;
import io.evenkeel.client.cli.Command;
import io.evenkeel.client.cli.CommandSpec;
import io.evenkeel.client.cli.Console;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.job.JobException;
import io.evenkeel.client.job.JobHandle;
import io.evenkeel.client.report.JobSummary;
import io.evenkeel.client.report.ReportFile;
import io.evenkeel.client.yarn.ApplicationEndedException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.jspecify.annotations.Nullable;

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
        SharedOptions.forControl(SharedOptions.REPORT, SharedOptions.OVERWRITE_REPORT));
  }

  @Override
  public void run(Invocation invocation) throws IOException {
    try (EvenkeelClient client = Clients.forYarn(invocation)) {
      await(
          client,
          JobReference.in(invocation),
          ReportFile.requested(invocation),
          invocation.console());
    }
  }

  private static void await(
      EvenkeelClient client, JobReference reference, @Nullable ReportFile report, Console console)
      throws IOException {
    try {
      JobHandle job = client.find(reference.application(), reference.job());
      JobSummary.print(console, job.await(report).requireSuccess());
    } catch (ApplicationEndedException e) {
      // The job's summary has been collected before, so only YARN's verdict is left.
      if (reference.job() != null || e.finalStatus() != FinalApplicationStatus.SUCCEEDED) {
        throw new JobException(e.failure(), Map.of("applicationId", reference.application()));
      }
      console.say(e.failure().message());
      if (report != null) {
        console.warn("There is no report: an earlier `wait` has collected the job's history.");
      }
      console.succeeded(reference.application(), List.of());
    }
  }
}
