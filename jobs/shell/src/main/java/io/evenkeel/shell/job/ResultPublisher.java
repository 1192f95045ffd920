package io.evenkeel.shell.job;

import io.evenkeel.common.Threads;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.shell.command.RunOptions;
import io.evenkeel.shell.results.ResultDirectory;
import io.evenkeel.shell.results.ResultWriter;
import io.evenkeel.shell.results.ResultWriter.AttemptResult;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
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

  private final FileSystems fileSystems;
  private final RunOptions options;
  private final BlockingQueue<AttemptResult> accepted = new LinkedBlockingQueue<>();
  private final List<AttemptResult> batch = new ArrayList<>();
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

  /** Neither blocks nor does I/O. */
  void add(AttemptResult pending) {
    accepted.add(pending);
  }

  synchronized void start() throws IOException {
    writer();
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
      }
      try {
        wait(INTERVAL_MILLIS);
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  private void publish() throws IOException {
    accepted.drainTo(batch);
    if (!batch.isEmpty()) {
      writer().publish(batch);
      batch.clear();
    }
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
