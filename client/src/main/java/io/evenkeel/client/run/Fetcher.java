package io.evenkeel.client.run;

import io.evenkeel.shell.results.Result;
import io.evenkeel.shell.results.ResultDirectory;
import io.evenkeel.shell.results.ResultLog;
import io.evenkeel.shell.results.ResultWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;

/** Brings results from the cluster's file system to this machine as they appear. */
final class Fetcher implements Closeable {
  private static final int BATCH = 100;

  private final ResultDirectory from;
  private final ResultDirectory to;
  private final String runId;
  private final ResultLog log;
  private final ResultWriter writer;
  private final Deque<Result> waiting = new ArrayDeque<>();

  /** {@code runId} has the claim on {@code to}. */
  Fetcher(ResultDirectory from, ResultDirectory to, String runId) throws IOException {
    this.from = from;
    this.to = to;
    this.runId = runId;
    this.log = new ResultLog(from);
    this.writer = new ResultWriter(to, runId);
  }

  /** Fetches a batch at a time until it has caught up, or the time has passed. */
  void fetchFor(Duration time) throws IOException {
    long start = System.nanoTime();
    waiting.addAll(log.readNew());
    while (!waiting.isEmpty() && Duration.ofNanos(System.nanoTime() - start).compareTo(time) < 0) {
      List<Result> batch = waiting.stream().limit(BATCH).toList();
      try {
        writer.publish(batch.parallelStream().map(this::copy).toList());
      } catch (UncheckedIOException e) {
        throw e.getCause();
      }
      batch.forEach(fetched -> waiting.remove());
    }
  }

  void fetchAll() throws IOException {
    fetchFor(ChronoUnit.FOREVER.getDuration());
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }

  private ResultWriter.Draft copy(Result result) {
    // A new master logs its predecessor's results again, so an id may come twice.
    String attemptId = "fetched-" + UUID.randomUUID();
    try {
      to.draft(
          runId,
          attemptId,
          result.exit(),
          name ->
              result.filed()
                  ? from.folder().open(result.id() + "/" + name)
                  : InputStream.nullInputStream());
      return new ResultWriter.Draft(attemptId, new Result(result.id(), result.exit(), true));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
