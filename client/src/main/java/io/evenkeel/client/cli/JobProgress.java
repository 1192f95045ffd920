package io.evenkeel.client.cli;

import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.client.job.ClientListener;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.WorkAmount;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** A job's progress: a bar on a terminal, and plain lines anywhere else. */
sealed interface JobProgress extends ClientListener.Progress<JobStatus> {
  static JobProgress on(Console console, JobStatus first) throws IOException {
    return console.isTerminal() && !first.state().hasEnded()
        ? new Bar(console, first)
        : new Lines(console);
  }

  private static String activity(JobStatus status) {
    long failed = status.statistics().getOrDefault("commandsFailed", 0L);
    if (failed > 0) {
      return Quantities.number(failed) + " failed";
    }
    return switch (status.state()) {
      case WAITING -> "waiting for workers";
      case COMMITTING -> "committing";
      default -> Quantities.count(status.migrations(), "migration");
    };
  }

  final class Bar implements JobProgress {
    private static final int WIDTH = 79;
    private static final int REDRAW_MILLIS = 200;

    private final Console console;
    private final ProgressBar bar;
    private final AtomicBoolean open = new AtomicBoolean(true);

    private volatile Optional<Duration> remaining = Optional.empty();

    Bar(Console console, JobStatus first) {
      this.console = console;

      WorkAmount amount = first.amount();
      bar =
          new ProgressBarBuilder()
              .setInitialMax(Math.max(1, amount.total()))
              .setUnit(" " + amount.unit(), amount.unitSize())
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(REDRAW_MILLIS)
              // The library's own estimate rounds the time for one unit down to nothing.
              .setEtaFunction(state -> remaining)
              .continuousUpdate()
              .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
              .build();
    }

    @Override
    public void show(JobStatus status) {
      remaining =
          Optional.ofNullable(status.secondsLeft())
              .map(left -> Duration.ofSeconds(Math.round(left)));
      WorkAmount amount = status.amount();
      bar.maxHint(Math.max(1, amount.total()))
          .stepTo(amount.done())
          .setExtraMessage(activity(status));
    }

    @Override
    public void close() {
      open.set(false);
      // This waits for the library's one thread, so no line can follow the blank one.
      bar.close();
      console.redraw("");
    }

    private void draw(String line) {
      if (open.get()) {
        console.redraw(line);
      }
    }
  }

  /** A line for each tenth of the job, but at most one a second and at least one a minute. */
  final class Lines implements JobProgress {
    private static final double MIN_GAP_SECONDS = 1;
    private static final double MAX_GAP_SECONDS = 60;

    private final Console console;
    private double shownAt;
    private int shownTenth = -2;

    Lines(Console console) {
      this.console = console;
    }

    @Override
    public void show(JobStatus status) {
      int tenth = status.state() == JobState.WAITING ? -1 : (int) (status.progress() * 10);
      double gap = status.seconds() - shownAt;
      if (gap >= (tenth > shownTenth ? MIN_GAP_SECONDS : MAX_GAP_SECONDS)) {
        shownAt = status.seconds();
        shownTenth = tenth;
        console.say(
            String.format(
                Locale.ROOT,
                "%3d%% after %s, %s",
                (int) (status.progress() * 100),
                Quantities.seconds(status.seconds()),
                activity(status)));
      }
    }
  }
}
