package io.evenkeel.transfer.download;

import static io.evenkeel.transfer.download.DownloadException.busy;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.MonotonicClock;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.Threads;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Gives a bounded number of responses a thread each, and queues a bounded number more. A client
 * that takes no bytes loses its slot, and much sooner if another is waiting for it.
 */
public final class ResponseExecutor implements AutoCloseable {
  private static final long CHECK_MILLIS = 200;
  private static final int TEXT_BUFFER_BYTES = 32 << 10;

  /** A response that is text. */
  public interface Text {
    void writeTo(Appendable out) throws IOException;
  }

  private final DownloadLimits limits;
  private final MonotonicClock clock = MonotonicClock.pauseAware();
  private final ExecutorService threads;
  private final ScheduledExecutorService watchdog;
  private final Set<ResponseTask> running = new HashSet<>();
  private final Deque<ResponseTask> waiting = new ArrayDeque<>();

  public ResponseExecutor(String name, DownloadLimits limits) {
    this.limits = limits;
    this.threads = Threads.pool(name, limits.running());
    this.watchdog =
        Executors.newSingleThreadScheduledExecutor(
            task -> Threads.daemon(name + "-watchdog", task));
    var unused =
        watchdog.scheduleWithFixedDelay(
            this::checkTimeouts, CHECK_MILLIS, CHECK_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Returns at once. The stream is ended, whatever happens. */
  public ResponseTask submit(ResponseStream stream, ResponseTask.BodyWriter writer) {
    ResponseTask task = new ResponseTask(stream, writer, clock);
    if (!admit(task)) {
      task.refuse(
          busy(
              Quantities.count(limits.running(), "transfer")
                  + " and a queue of "
                  + limits.waiting()
                  + " are all that this server takes."));
    }
    return task;
  }

  /** The same for a text, which is written in UTF-8 and in pieces of a useful size. */
  public ResponseTask submitText(ResponseStream stream, Text text) {
    return submit(
        stream,
        sink -> {
          var out =
              new OutputStreamWriter(
                  new BufferedOutputStream(sink.asStream(), TEXT_BUFFER_BYTES), UTF_8);
          text.writeTo(out);
          out.flush();
        });
  }

  @Override
  public void close() {
    watchdog.shutdownNow();
    threads.shutdownNow();
  }

  private synchronized boolean admit(ResponseTask task) {
    if (running.size() < limits.running()) {
      start(task);
      return true;
    }
    return waiting.size() < limits.waiting() && waiting.add(task);
  }

  private void start(ResponseTask task) {
    running.add(task);
    threads.execute(
        () -> {
          try {
            task.run();
          } finally {
            onEnded(task);
          }
        });
  }

  private synchronized void onEnded(ResponseTask task) {
    running.remove(task);
    if (!waiting.isEmpty() && !threads.isShutdown()) {
      start(waiting.remove());
    }
  }

  private void checkTimeouts() {
    clock.tick();
    abortStalled();
    for (ResponseTask overdue : takeOverdue()) {
      overdue.refuse(
          busy("No place came free in " + Quantities.seconds(seconds(limits.maxWait())) + "."));
    }
  }

  private synchronized void abortStalled() {
    record Stall(ResponseTask task, double seconds) {}
    long wanted = waiting.size() - running.stream().filter(ResponseTask::isAborted).count();
    List<Stall> longestFirst =
        running.stream()
            .filter(task -> !task.isAborted())
            .map(task -> new Stall(task, task.stalledSeconds()))
            .sorted(Comparator.comparingDouble(Stall::seconds).reversed())
            .toList();
    for (Stall stall : longestFirst) {
      if (stall.seconds() > seconds(limits.maxStall())
          || (wanted > 0 && stall.seconds() > seconds(limits.maxStallWithQueue()))) {
        wanted--;
        stall
            .task()
            .abort(busy("The client stalled for " + Quantities.seconds(stall.seconds()) + "."));
      }
    }
  }

  private synchronized List<ResponseTask> takeOverdue() {
    List<ResponseTask> overdue = new ArrayList<>();
    while (!waiting.isEmpty() && waiting.element().ageSeconds() > seconds(limits.maxWait())) {
      overdue.add(waiting.remove());
    }
    return overdue;
  }

  private static double seconds(Duration time) {
    return time.toMillis() / 1000.0;
  }
}
