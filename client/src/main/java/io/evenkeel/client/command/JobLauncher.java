package io.evenkeel.client.command;

import io.evenkeel.client.api.TableJobSpec;
import io.evenkeel.client.cli.Console;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.cluster.ClusterClient;
import io.evenkeel.client.job.JobExecutor;
import io.evenkeel.client.job.SubmittedJob;
import io.evenkeel.client.report.JobSummary;
import io.evenkeel.client.report.ReportFile;
import io.evenkeel.client.yarn.ApplicationSubmitter;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.settings.Setting;
import io.evenkeel.matrix.graph.DryRun;
import io.evenkeel.matrix.graph.MatrixJobType;
import io.evenkeel.matrix.graph.MatrixRequest;
import java.io.Closeable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs a command's job where its options say, and reports how it ends. */
final class JobLauncher implements Closeable {
  private final Invocation invocation;
  private final @Nullable ReportFile report;
  private final ClusterClient client;

  JobLauncher(Invocation invocation) throws IOException {
    this.invocation = invocation;
    this.report = ReportFile.requested(invocation);
    this.client =
        invocation.chooseLocal() ? ClusterClient.local(invocation.context()) : onYarn(invocation);
  }

  ClusterClient client() {
    return client;
  }

  @Nullable ReportFile report() {
    return report;
  }

  void run(JobRequest request) throws IOException {
    follow(client.submit(request, invocation.arguments().has(SharedOptions.DETACH)));
  }

  /** Follows the job to its summary or, if it is detached, says how to. */
  void follow(SubmittedJob job) throws IOException {
    Console console = invocation.console();
    if (job.isDetached()) {
      Map<String, Object> json = Console.json("submitted", job.applicationId());
      json.put("jobId", job.id());
      json.put("reference", job.reference());
      console.say("Follow it with: evenkeel wait " + job.reference());
      console.result(json, List.of(job.reference()));
    } else {
      JobSummary.print(console, job.await(report).requireSuccess());
    }
  }

  /** With {@code --dry-run}, only prints the plan for the workers that the job would have. */
  void runOrPlan(TableJobSpec<?> spec) throws IOException {
    MatrixRequest request = spec.toRequest(invocation.context());
    if (!invocation.arguments().has(SharedOptions.DRY_RUN)) {
      run(request);
      return;
    }
    JobExecutor.Capacity capacity = client.capacityFor(request);
    DryRun plan = MatrixJobType.dryRun(request, capacity.shape(), capacity.workers());
    Map<String, Object> json = new LinkedHashMap<>(Map.of("status", "planned"));
    json.putAll(plan.statistics());
    invocation.console().result(json, plan.lines());
  }

  @Override
  public void close() throws IOException {
    client.close();
  }

  private static ClusterClient onYarn(Invocation invocation) throws IOException {
    if (!invocation.arguments().has(SharedOptions.APP)) {
      ApplicationSubmitter.warmUp();
      return invocation.client();
    }
    for (Setting<?> setting : SharedOptions.APPLICATION_SETTINGS) {
      if (invocation.arguments().value(setting).isPresent()) {
        String reason = "it shapes a new application, and --app names an existing one.";
        invocation.console().warn("--" + setting.option() + " is ignored: " + reason);
      }
    }
    return invocation.client().in(invocation.application());
  }
}
