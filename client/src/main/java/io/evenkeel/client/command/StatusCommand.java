package io.evenkeel.client.command;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.appmaster.status.ApplicationStatus;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.client.cli.Arguments;
import io.evenkeel.client.cli.Command;
import io.evenkeel.client.cli.CommandSpec;
import io.evenkeel.client.cli.Console;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.cluster.ClusterClient;
import io.evenkeel.client.cluster.JobReference;
import io.evenkeel.client.job.ClientInterruptedException;
import io.evenkeel.client.job.SubmittedJob;
import io.evenkeel.client.report.StatusReport;
import io.evenkeel.client.report.TextTable;
import io.evenkeel.client.yarn.ApplicationClient;
import io.evenkeel.client.yarn.ApplicationEndedException;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.RetryPolicy;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.cli.Option;
import org.apache.hadoop.yarn.api.records.ApplicationReport;

/** {@code status [JOB]}. */
public final class StatusCommand implements Command {
  private static final Option WATCH =
      SharedOptions.flag("watch", "Show the essentials every second, until it ends or Ctrl-C.");
  private static final long WATCH_MILLIS = 1000;

  /** What is shown of a job or an application at one moment. */
  private record Snapshot(Map<String, Object> json, List<String> lines, boolean hasEnded) {}

  private record ApplicationRow(
      @JsonProperty("applicationId") String id,
      @JsonProperty("state") String state,
      @JsonProperty("queue") String queue,
      @JsonProperty("seconds") double seconds,
      @JsonProperty("name") String name) {
    ApplicationRow(ApplicationReport report) {
      this(
          report.getApplicationId().toString(),
          report.getYarnApplicationState().name().toLowerCase(Locale.ROOT),
          report.getQueue(),
          Math.max(0, System.currentTimeMillis() - report.getStartTime()) / 1000.0,
          report.getName());
    }
  }

  @Override
  public CommandSpec spec() {
    return new CommandSpec(
        "status",
        List.of("[JOB]"),
        "Show a job or an application, or list your applications.",
        "JOB is what --detach printed. The exit status is 0 however the job stands, and `wait` can"
            + " still collect its summary. With --app alone it shows that application's workers,"
            + " their loads and its jobs.",
        List.of(
            "status",
            "status application_1767225600000_0001/job_3f9c2a71b04e --json",
            "status --app application_1767225600000_0001 --watch"),
        SharedOptions.forControl(WATCH));
  }

  @Override
  public void run(Invocation invocation) throws IOException {
    Arguments arguments = invocation.arguments();
    if (!arguments.operands().isEmpty()) {
      invocation.requireHadoop();
      show(JobCommands.reference(invocation), invocation);
      return;
    }
    if (arguments.has(WATCH) && !arguments.has(SharedOptions.APP)) {
      throw new BadInputException(
          "--watch needs an application. Add --app ID; `evenkeel status` lists yours.");
    }
    if (arguments.has(SharedOptions.APP)) {
      show(invocation.application(), invocation);
    } else {
      invocation.requireHadoop();
      list(invocation.client(), invocation.console());
    }
  }

  private static void show(JobReference reference, Invocation invocation) throws IOException {
    ApplicationClient application = invocation.client().application(reference.application());
    if (reference.job() == null && application.ownJob().isEmpty()) {
      show(application, invocation);
      return;
    }
    SubmittedJob job = invocation.client().find(reference);
    show("job", application.id(), () -> snapshot(application.id(), job.peek()), invocation);
  }

  private static void show(ApplicationClient application, Invocation invocation)
      throws IOException {
    boolean watching = invocation.arguments().has(WATCH);
    show("application", application.id(), () -> snapshot(application, watching), invocation);
  }

  /** Shows one snapshot or, with {@code --watch}, one after another until the subject ends. */
  private static void show(
      String subject, String id, RetryPolicy.Call<Snapshot> snapshots, Invocation invocation)
      throws IOException {
    Console console = invocation.console();
    boolean watching = invocation.arguments().has(WATCH);
    try {
      Snapshot now = snapshots.call();
      while (watching && !now.hasEnded() && !console.isOutputClosed()) {
        console.refresh(now.json(), now.lines());
        invocation.context().pause(WATCH_MILLIS);
        now = snapshots.call();
      }
      console.result(now.json(), now.lines());
    } catch (ApplicationEndedException e) {
      showEnded(id, e, console);
    } catch (ClientInterruptedException e) {
      if (!watching) {
        throw e;
      }
      console.say("The " + subject + " goes on.");
    }
  }

  private static Snapshot snapshot(String id, JobStatus job) {
    return new Snapshot(
        StatusReport.json("succeeded", id, job), StatusReport.lines(job), job.state().hasEnded());
  }

  /** One who is {@code watching} waits for a master, and is shown what fits on a screen. */
  private static Snapshot snapshot(ApplicationClient application, boolean watching)
      throws IOException {
    String id = application.id();
    if (!watching && !application.isRunning()) {
      String line = id + " is waiting for YARN to start its master.";
      return new Snapshot(withoutMaster(id, "waiting"), List.of(line), false);
    }
    ApplicationStatus status = application.status();
    if (watching) {
      return new Snapshot(StatusReport.json(id, status), StatusReport.overview(id, status), false);
    }
    application.announcePage();
    return new Snapshot(StatusReport.json(id, status), StatusReport.lines(id, status), false);
  }

  private static void showEnded(String id, ApplicationEndedException end, Console console) {
    Map<String, Object> json = withoutMaster(id, "ended");
    json.put("finalStatus", end.finalStatus().name());
    console.result(json, List.of(end.failure().message()));
  }

  private static Map<String, Object> withoutMaster(String id, String state) {
    Map<String, Object> json = Console.json("succeeded", id);
    json.put("state", state);
    json.put("workers", List.of());
    json.put("jobs", List.of());
    return json;
  }

  private static void list(ClusterClient client, Console console) throws IOException {
    List<ApplicationRow> applications =
        client.applications().stream().map(ApplicationRow::new).toList();
    TextTable<ApplicationRow> table =
        new TextTable<>(applications)
            .column("APPLICATION", ApplicationRow::id)
            .column("STATE", ApplicationRow::state)
            .column("QUEUE", ApplicationRow::queue)
            .column("AGE", each -> Quantities.seconds(each.seconds()))
            .column("NAME", ApplicationRow::name);
    if (applications.isEmpty()) {
      console.say("You have no Evenkeel application running.");
    }
    console.result(
        new TreeMap<>(Map.of("status", "succeeded", "applications", applications)),
        applications.isEmpty() ? List.of() : table.lines());
  }
}
