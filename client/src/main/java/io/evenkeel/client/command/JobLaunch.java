package io.evenkeel.client.command;

import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.job.Follower;
import io.evenkeel.client.job.Report;
import io.evenkeel.client.job.RunningJob;
import io.evenkeel.client.job.Summary;
import io.evenkeel.client.job.Venue;
import io.evenkeel.client.yarn.OwnApplicationVenue;
import io.evenkeel.client.yarn.RemoteJob;
import io.evenkeel.common.commit.Output;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.settings.Settings;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What every command that runs one job does once it has checked its request. */
final class JobLaunch {
  private JobLaunch() {}

  static Venue venue(Invocation invocation) throws IOException {
    Report.check(invocation);
    if (invocation.arguments().has(SharedOptions.DETACH)) {
      invocation.configuration().set(Settings.CLIENT_TIMEOUT.key(), "0", "--detach");
    }
    return Venues.existing(invocation).orElseGet(() -> new OwnApplicationVenue(invocation));
  }

  /** The last operand, as a place that a result can be published at. */
  static Output output(Invocation invocation) throws IOException {
    List<String> operands = invocation.arguments().operands();
    Output output =
        new Output(
            invocation.resolve(operands.get(operands.size() - 1)),
            invocation.arguments().has(SharedOptions.OVERWRITE),
            invocation.arguments().has(SharedOptions.PARTS));
    output.check(invocation.fileSystems());
    return output;
  }

  static void run(Invocation invocation, Venue venue, JobRequest request) throws IOException {
    follow(invocation, venue.submit(request));
  }

  /** Follows the job to its summary or, with {@code --detach}, says how to. */
  static void follow(Invocation invocation, RunningJob job) throws IOException {
    if (invocation.arguments().has(SharedOptions.DETACH) && job instanceof RemoteJob remote) {
      Map<String, Object> json = new LinkedHashMap<>();
      json.put("status", "submitted");
      json.put("applicationId", remote.applicationId());
      json.put("jobId", remote.id());
      invocation.console().say("Follow it with: evenkeel wait " + remote.reference());
      invocation.console().result(json, List.of(remote.reference()));
    } else {
      Summary.print(invocation.console(), job.applicationId(), new Follower(invocation).own(job));
    }
  }
}
