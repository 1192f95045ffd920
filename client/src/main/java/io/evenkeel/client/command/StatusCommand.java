package io.evenkeel.client.command;

import io.evenkeel.appmaster.status.ApplicationStatus;
import io.evenkeel.client.cli.Command;
import io.evenkeel.client.cli.CommandSpec;
import io.evenkeel.client.cli.Interruption;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.cli.Table;
import io.evenkeel.client.yarn.ApplicationEndedException;
import io.evenkeel.client.yarn.Cluster;
import io.evenkeel.client.yarn.StandingVenue;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.cli.Option;
import org.apache.hadoop.yarn.api.records.ApplicationReport;

/** {@code status}. */
public final class StatusCommand implements Command {
  private static final Option WATCH =
      SharedOptions.flag(
          "watch", "Show the essentials every second, until Ctrl-C or the application's end.");
  private static final long WATCH_MILLIS = 1000;

  @Override
  public CommandSpec spec() {
    return new CommandSpec(
        "status",
        List.of(),
        "List your applications, or show one.",
        "With --app it shows that application's workers, their loads and its jobs.",
        List.of("status", "status --app application_1767225600000_0001 --watch"),
        Stream.concat(Stream.of(WATCH), SharedOptions.forControl().stream()).toList());
  }

  @Override
  public void run(Invocation invocation) throws IOException {
    if (!invocation.arguments().has(SharedOptions.APP)) {
      if (invocation.arguments().has(WATCH)) {
        throw new BadInputException(
            "--watch needs an application. Add --app ID; `evenkeel status` lists yours.");
      }
      list(invocation);
      return;
    }
    try (StandingVenue venue = Venues.named(invocation)) {
      String id = venue.application().id().toString();
      try {
        if (invocation.arguments().has(WATCH)) {
          watch(invocation, venue, id);
        } else if (venue.application().isRunning()) {
          ApplicationStatus status = venue.status();
          venue.application().announcePage("");
          invocation
              .console()
              .result(StatusReport.json(id, status), StatusReport.lines(id, status));
        } else {
          invocation
              .console()
              .result(
                  withoutMaster(id, "waiting"),
                  List.of(id + " is waiting for YARN to start its master."));
        }
      } catch (ApplicationEndedException e) {
        Map<String, Object> json = withoutMaster(id, "ended");
        json.put("finalStatus", e.finalStatus());
        invocation.console().result(json, List.of(e.failure().message()));
      }
    }
  }

  private static void watch(Invocation invocation, StandingVenue venue, String id)
      throws IOException {
    try {
      while (!invocation.console().isUnread()) {
        ApplicationStatus status = venue.status();
        invocation
            .console()
            .frame(StatusReport.json(id, status), StatusReport.essentials(id, status));
        invocation.interruption().pause(WATCH_MILLIS);
      }
    } catch (Interruption.Interrupted e) {
      invocation.console().say("The application goes on.");
    }
  }

  private static Map<String, Object> withoutMaster(String id, String state) {
    Map<String, Object> json = Results.succeeded(id);
    json.put("state", state);
    json.put("workers", List.of());
    json.put("jobs", List.of());
    return json;
  }

  private static void list(Invocation invocation) throws IOException {
    Venues.requireHadoop(invocation);
    Table table = new Table("APPLICATION", "STATE", "QUEUE", "AGE", "NAME");
    List<Map<String, Object>> applications = new ArrayList<>();
    try (Cluster cluster = new Cluster(invocation.configuration())) {
      for (ApplicationReport report : cluster.applications()) {
        String state = report.getYarnApplicationState().name().toLowerCase(Locale.ROOT);
        double age = Math.max(0, System.currentTimeMillis() - report.getStartTime()) / 1000.0;
        table.row(
            report.getApplicationId(),
            state,
            report.getQueue(),
            Quantities.seconds(age),
            report.getName());
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("applicationId", report.getApplicationId().toString());
        json.put("state", state);
        json.put("queue", report.getQueue());
        json.put("seconds", age);
        json.put("name", report.getName());
        applications.add(json);
      }
    }
    if (applications.isEmpty()) {
      invocation.console().say("You have no Evenkeel application running.");
    }
    invocation
        .console()
        .result(
            new TreeMap<>(Map.of("status", "succeeded", "applications", applications)),
            applications.isEmpty() ? List.of() : table.lines());
  }
}
