package io.evenkeel.shell.job;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.Threads;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.json.PackedList;
import io.evenkeel.shell.command.ExitStatus;
import io.evenkeel.shell.command.RunOptions;
import io.evenkeel.shell.results.CommandResult;
import io.evenkeel.shell.results.FullDisk;
import io.evenkeel.shell.results.OutputDirectory;
import io.evenkeel.shell.results.ResultDirectory;
import io.evenkeel.shell.results.ResultWriter;
import io.evenkeel.shell.results.ResultWriter.AttemptResult;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes accepted results in the background, so that they appear while the job runs and outlive
 * whatever ends it.
 */
final class ResultPublisher {
  private static final Logger LOG = LoggerFactory.getLogger(ResultPublisher.class);
  private static final long INTERVAL_MILLIS = 200;
  private static final int MAX_BATCH = 1000;

  /** What a successful attempt has left, or not left, for the file of this name. */
  private record Output(String attemptId, String name, CommandResult result) {
    boolean exists() {
      return requireNonNull(result.exit().file()).hasOutput();
    }

    /** What the log says of the command until its own result is there. */
    AttemptResult unpublished() {
      ExitStatus exit =
          result.exit().failedFor(ExitStatus.BAD_FILE, "Its output was still being published.");
      return new AttemptResult(attemptId, new CommandResult(result.id(), exit, false));
    }
  }

  private final FileSystems fileSystems;
  private final RunOptions options;

  private final Queue<Output> outputs = new ConcurrentLinkedQueue<>();
  private final Object acceptedLock = new Object();

  /** Packed, since a new master brings all the results so far at once. */
  private List<AttemptResult> accepted = new PackedList<>(AttemptResult[].class);

  /** Those that are being published, and how many of them are done. */
  private List<AttemptResult> taken = List.of();

  private int published;
  private volatile @Nullable String lastingFailure;
  private @Nullable ResultWriter writer;
  private boolean running;
  private boolean failing;

  ResultPublisher(FileSystems fileSystems, RunOptions options) {
    this.fileSystems = fileSystems;
    this.options = options;
  }

  ResultDirectory directory() throws IOException {
    return new ResultDirectory(fileSystems, options.results());
  }

  /** Never waits for I/O. */
  void add(AttemptResult pending) {
    synchronized (acceptedLock) {
      accepted.add(pending);
    }
  }

  /** Comes before the {@link #add} of the same attempt, whose output is published first. */
  void addOutput(AttemptResult pending, String name) {
    if (options.outputs().isPresent()) {
      outputs.add(new Output(pending.attemptId(), name, pending.result()));
    }
  }

  /** Why results cannot be published, if waiting will not help. */
  Optional<String> lastingFailure() {
    return Optional.ofNullable(lastingFailure);
  }

  void discardPendingOutputs() throws IOException {
    if (options.outputs().isPresent()) {
      outputDirectory().discardPending();
    }
  }

  synchronized void start() throws IOException {
    writer();
    if (options.outputs().isPresent()) {
      outputDirectory().prepare();
    }
    running = true;
    Threads.daemon(options.runId() + "-results", this::publishUntilFinished).start();
  }

  /** Publishes what is left. Calling it again does no harm. */
  synchronized void finish() throws IOException {
    running = false;
    try (Closeable log = this::closeWriter) {
      publish();
    }
  }

  /** Whether it has written nothing, and another client has taken over the run's results. */
  synchronized boolean isSuperseded() throws IOException {
    return writer == null && directory().owner(options.runId()).isEmpty();
  }

  private void closeWriter() throws IOException {
    if (writer != null) {
      writer.close();
    }
  }

  private synchronized void publishUntilFinished() {
    while (running) {
      try {
        publish();
        failing = false;
      } catch (IOException e) {
        if (!failing) {
          LOG.warn("Cannot publish results in {}, and will keep trying", options.results(), e);
        }
        failing = true;
        if (FullDisk.isCauseOf(e)) {
          lastingFailure = FullDisk.describe(e);
        }
      }
      try {
        wait(INTERVAL_MILLIS);
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  private void publish() throws IOException {
    publishTaken();
    synchronized (acceptedLock) {
      taken = accepted;
      accepted = new PackedList<>(AttemptResult[].class);
    }
    published = 0;
    publishTaken();
  }

  private void publishTaken() throws IOException {
    while (published < taken.size()) {
      List<AttemptResult> batch =
          List.copyOf(taken.subList(published, Math.min(taken.size(), published + MAX_BATCH)));
      ResultWriter claimed = writer();
      commitOutputs();
      for (AttemptResult pending : batch) {
        storeCauseOfDeath(pending);
      }
      claimed.publish(batch);
      published += batch.size();
    }
  }

  private void commitOutputs() throws IOException {
    if (outputs.isEmpty()) {
      return;
    }
    OutputDirectory directory = outputDirectory();
    List<Output> batch = List.copyOf(outputs);
    logAhead(batch, directory);
    for (Output output : batch) {
      directory.commit(output.attemptId(), output.name(), output.exists());
      outputs.remove();
    }
    directory.sync();
  }

  /**
   * If the run ended between replacing an output and logging its result, the earlier result would
   * vouch for the new output, and a rerun of the earlier command would skip the file. A local run
   * has no journal to recover from, so there a rerun also needs each new output's stamp.
   */
  private void logAhead(List<Output> batch, OutputDirectory directory) throws IOException {
    List<AttemptResult> entries = new ArrayList<>();
    for (Output output : batch) {
      if ((!options.environment().inContainer() && directory.isPending(output.attemptId()))
          || directory.wouldReplace(output.attemptId(), output.name(), output.exists())) {
        entries.add(output.unpublished());
      }
    }
    if (!entries.isEmpty()) {
      writer().publish(entries);
    }
  }

  /** A command that took its worker down has no files but these. */
  private void storeCauseOfDeath(AttemptResult pending) throws IOException {
    ExitStatus exit = pending.result().exit();
    if (exit.workerDied()) {
      directory()
          .writeAttempt(
              options.runId(),
              pending.attemptId(),
              exit,
              name ->
                  new ByteArrayInputStream(
                      name.equals(ResultDirectory.STDERR) ? exit.causeAsLine() : new byte[0]));
    }
  }

  private OutputDirectory outputDirectory() throws IOException {
    return new OutputDirectory(fileSystems, options.outputs().orElseThrow(), options.runId());
  }

  private ResultWriter writer() throws IOException {
    if (writer == null) {
      ResultDirectory directory = directory();
      if (directory.owner(options.runId()).isEmpty()) {
        throw new IOException(
            "This run has lost its claim on " + directory + ". Run the command again.");
      }
      writer = new ResultWriter(directory, options.runId());
    }
    return writer;
  }
}
