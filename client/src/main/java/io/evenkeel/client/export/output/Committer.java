package io.evenkeel.client.export.output;

import io.evenkeel.client.export.manifest.Manifest;
import io.evenkeel.client.export.manifest.Note;
import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.Threads;
import io.evenkeel.common.export.Reasons;
import io.evenkeel.common.files.FileSystems;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Makes what has arrived durable, in groups: the bytes first, then the notes that claim them, then
 * the names. Forcing a large file as it grows also keeps its write-back from piling up at the end.
 */
final class Committer implements Closeable {
  /** A journalling file system serves the requests that wait together with one commit. */
  private static final int FORCING_THREADS = 16;

  private static final int MOST_WAITING = 8192;
  private static final long POLL_MILLIS = 20;

  /** Something to record of a part. */
  interface Step {
    Part part();

    /** Runs once the part is on disk. */
    Note note() throws IOException;

    /** Runs once the note is on disk. */
    void done() throws IOException;

    void failed(String reason);
  }

  private final Manifest manifest;
  private final BlockingQueue<Step> waiting = new LinkedBlockingQueue<>();
  private final ExecutorService forcing = Threads.pool("force", FORCING_THREADS);
  private final Thread thread = Threads.daemon("commit", this::run);
  private volatile boolean closing;

  Committer(Manifest manifest) {
    this.manifest = manifest;
    thread.start();
  }

  void submit(Step step) {
    waiting.add(step);
  }

  boolean hasRoom() {
    return waiting.size() < MOST_WAITING;
  }

  void forceAll(Collection<Path> directories) {
    inParallel(
        directories,
        directory -> {
          try {
            LocalFiles.force(directory);
          } catch (IOException e) {
            throw new JobFailedException(
                "Cannot write " + FileSystems.display(directory) + ": " + Reasons.of(e) + ".", e);
          }
        });
  }

  /** Finishes the steps that are waiting, so that an interrupted export loses nothing it has. */
  @Override
  public void close() throws InterruptedIOException {
    closing = true;
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while writing the manifest");
    } finally {
      forcing.shutdown();
    }
  }

  private void run() {
    try {
      while (!closing || !waiting.isEmpty()) {
        Step first = waiting.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
        if (first != null) {
          List<Step> group = new ArrayList<>(List.of(first));
          waiting.drainTo(group);
          commit(group);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void commit(List<Step> group) {
    Map<Step, Note> notes = Collections.synchronizedMap(new IdentityHashMap<>());
    try {
      inParallel(
          group.stream().collect(Collectors.groupingBy(Step::part)).values(),
          steps -> prepare(steps, notes));
      List<Step> ready = group.stream().filter(notes::containsKey).toList();
      manifest.append(ready.stream().map(notes::get).toList());
      ready.forEach(Committer::finish);
    } catch (IOException | RuntimeException | Error e) {
      // Whatever it was, the export is waiting for each of these files to be settled.
      group.forEach(step -> step.failed(Reasons.withFile(e)));
    }
  }

  private static void prepare(List<Step> stepsOfOnePart, Map<Step, Note> notes) {
    try {
      stepsOfOnePart.get(0).part().force();
      for (Step step : stepsOfOnePart) {
        notes.put(step, step.note());
      }
    } catch (IOException e) {
      stepsOfOnePart.forEach(step -> step.failed(Reasons.withFile(e)));
    }
  }

  private static void finish(Step step) {
    try {
      step.done();
    } catch (IOException e) {
      step.failed(Reasons.withFile(e));
    }
  }

  private <T> void inParallel(Collection<T> items, Consumer<T> action) {
    CompletableFuture.allOf(
            items.stream()
                .map(item -> CompletableFuture.runAsync(() -> action.accept(item), forcing))
                .toArray(CompletableFuture<?>[]::new))
        .join();
  }
}
