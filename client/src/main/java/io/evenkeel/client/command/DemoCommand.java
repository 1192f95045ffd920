package io.evenkeel.client.command;

import io.evenkeel.appmaster.history.JobHistory;
import io.evenkeel.appmaster.history.Migration;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.client.cli.Command;
import io.evenkeel.client.cli.CommandSpec;
import io.evenkeel.client.cli.Console;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.job.Follower;
import io.evenkeel.client.job.Report;
import io.evenkeel.client.job.RunningJob;
import io.evenkeel.client.job.Submissions;
import io.evenkeel.client.job.Summary;
import io.evenkeel.client.job.Venue;
import io.evenkeel.client.yarn.StagingArea;
import io.evenkeel.client.yarn.StandingVenue;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.commit.Output;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.staging.StagingDirectory;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.npy.NpyFormat;
import io.evenkeel.formats.npy.NpySource;
import io.evenkeel.matrix.generate.GenerateRequest;
import io.evenkeel.matrix.multiply.MultiplyRequest;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** {@code demo}. */
public final class DemoCommand implements Command {
  private static final int ROWS = 6000;
  private static final int INNER = 3000;
  private static final int COLUMNS = 4000;
  private static final int SLOWDOWN = 4;
  private static final int MAX_MIGRATIONS_TOLD = 4;

  @Override
  public CommandSpec spec() {
    return new CommandSpec(
        "demo",
        List.of(),
        "Run a small job of each kind and check the results.",
        "It needs about 450 MB in the staging directory and 200 MB in the temporary one, and leaves"
            + " only the report of its multiply, in which one worker is slow. Where no Hadoop is"
            + " configured, bin/evenkeel starts a temporary cluster for it.",
        List.of("demo", "demo --workers 4 --policy paper"),
        SharedOptions.forJob());
  }

  @Override
  public void run(Invocation invocation) throws IOException {
    Report.check(invocation);
    Optional<Venue> existing = Venues.existing(invocation);
    if (existing.isPresent()) {
      try (Venue venue = existing.get()) {
        demonstrate(invocation, venue);
      }
      return;
    }
    try (StandingVenue venue = StandingVenue.start(invocation)) {
      try (Closeable application = venue.application()::stop) {
        demonstrate(invocation, venue);
      }
    }
  }

  private static void demonstrate(Invocation invocation, Venue venue) throws IOException {
    StagingArea area = new StagingArea(invocation);
    StagingDirectory directory = area.directory("demo-" + Submissions.newId());
    area.create(directory);
    try {
      Console console = invocation.console();
      Follower follower = new Follower(invocation, Optional.empty());
      Output a = new Output(directory.file("a.npy").toUri(), false);
      Output b = new Output(directory.file("b.npy").toUri(), false);
      Output c = new Output(directory.file("c.npy").toUri(), false);
      console.say(
          "\nGenerating a.npy ("
              + ROWS
              + " x "
              + INNER
              + ") and b.npy ("
              + INNER
              + " x "
              + COLUMNS
              + ").");
      follower.own(venue.submit(new GenerateRequest(ROWS, INNER, ElementType.FLOAT64, 1, a)));
      follower.own(venue.submit(new GenerateRequest(INNER, COLUMNS, ElementType.FLOAT64, 2, b)));

      console.say(
          "\n"
              + "Multiplying them, with one worker held to a quarter of its speed. The balancer is"
              + " not told.");
      FileSystems fileSystems = invocation.fileSystems();
      NpySource left = NpyFormat.open(fileSystems, a.path());
      NpySource right = NpyFormat.open(fileSystems, b.path());
      RunningJob job =
          submitWithSlowWorker(
              invocation,
              venue,
              new MultiplyRequest(left, right, false, false, ElementType.FLOAT64, c));
      JobStatus ending = new Follower(invocation, Optional.of(report(invocation))).own(job);
      double error =
          new ProductCheck(fileSystems).check(left, right, NpyFormat.open(fileSystems, c.path()));
      relief(ending, job.history()).forEach(console::say);
      Summary.print(console, job.applicationId(), ending);
      console.say(
          String.format(
              Locale.ROOT,
              "\n"
                  + "The result is correct: read back here, C x equals A (B x) to within %.0e for a"
                  + " random x.",
              error));
      RunDemo.demonstrate(invocation, venue, directory.file("results").toUri());
      new ExportDemo(invocation, venue).run(c.path());
    } finally {
      new StagingArea(invocation).remove(directory);
    }
  }

  private static RunningJob submitWithSlowWorker(
      Invocation invocation, Venue venue, JobRequest request) throws IOException {
    Configuration configuration = invocation.configuration();
    int usual = invocation.setting(Settings.SLOWDOWN);
    configuration.setInt(Settings.SLOWDOWN.key(), SLOWDOWN);
    try {
      return venue.submit(request);
    } finally {
      configuration.setInt(Settings.SLOWDOWN.key(), usual);
    }
  }

  /** What the balancer took from the job's first worker, which is the slow one, once under way. */
  private static List<String> relief(JobStatus job, JobHistory history) {
    String slow = job.workers().get(0).id();
    return history.migrations().stream()
        .filter(move -> move.from().equals(slow) && move.reason().entropyBefore() > 0)
        .limit(MAX_MIGRATIONS_TOLD)
        .map(
            move ->
                String.format(
                    Locale.ROOT,
                    "At %s the slow worker had %s of work left, so %s %s another. Entropy: %.2f to"
                        + " %.2f.",
                    Quantities.seconds(move.at()),
                    Quantities.seconds(move.reason().finishBefore()),
                    move.task(),
                    move.reason().kind() == Migration.Kind.BACKUP
                        ? "were also given to"
                        : "went to",
                    move.reason().entropyBefore(),
                    move.reason().entropyAfter()))
        .toList();
  }

  private static Report report(Invocation invocation) {
    String name = "evenkeel-demo-" + Submissions.newId() + ".html";
    return Report.requested(invocation)
        .orElseGet(
            () ->
                new Report(
                    Path.of(System.getProperty("java.io.tmpdir"), name),
                    false,
                    invocation.console()));
  }
}
