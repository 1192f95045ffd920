package io.evenkeel.client.command;

import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.client.api.EvenkeelClient;
import io.evenkeel.client.cli.Command;
import io.evenkeel.client.cli.CommandSpec;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.job.JobHandle;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.JobFailedException;
import java.io.IOException;
import java.util.List;

/** {@code cancel JOB}. */
public final class CancelCommand implements Command {
  @Override
  public CommandSpec spec() {
    return new CommandSpec(
        "cancel",
        List.of("JOB"),
        "Cancel a job and remove what it has written.",
        "JOB is what --detach printed, or an id from status together with --app. A job that has"
            + " begun to commit is left to finish.",
        List.of("cancel job_3f9c2a71b04e --app application_1767225600000_0001"),
        SharedOptions.forControl());
  }

  @Override
  public void run(Invocation invocation) throws IOException {
    try (EvenkeelClient client = Clients.forYarn(invocation)) {
      JobReference reference = JobReference.in(invocation);
      JobHandle job = client.find(reference.application(), reference.job());
      if (reference.job() == null && !job.reference().equals(reference.application())) {
        throw new BadInputException(
            reference.application()
                + " is a standing application. Name one of its jobs, or end it with `evenkeel"
                + " stop`.");
      }
      JobStatus ending = job.cancel();
      if (ending.state() != JobState.CANCELLED) {
        throw new JobFailedException(
            job.id() + " could not be cancelled: it has already " + ending.state().word() + ".");
      }

      invocation.console().note("jobId", job.id());
      invocation.console().say("Cancelled " + job.id() + ".");
      invocation.console().succeeded(reference.application(), List.of());
    }
  }
}
