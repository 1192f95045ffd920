package io.evenkeel.shell.runner;

import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.MonotonicClock;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.NamedFiles;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.shell.command.CommandWork;
import io.evenkeel.shell.command.ExitStatus;
import io.evenkeel.shell.results.ResultDirectory;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.DoubleSupplier;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a shell command, with its retries, and stores what its last try printed. */
public final class CommandRunner implements WorkerContext.Resource {
  private static final Logger LOG = LoggerFactory.getLogger(CommandRunner.class);
  private static final long POLL_MILLIS = 50;

  /** As the timeout program reports it. */
  private static final int TIMED_OUT = 124;

  /** Tokens and keys, or the way to them. */
  private static final Pattern SECRET =
      Pattern.compile("HADOOP_TOKEN.*|(KEY|TRUST)STORE_(FILE_LOCATION|PASSWORD)");

  /** Made at the first command, so that other jobs pay nothing for it. */
  private record Workspace(Path scratch, ProcessReaper reaper, ShippedFiles files, String host) {}

  private final FileSystems fileSystems;
  private final WorkerShape shape;
  private final Path localScratch;
  private @Nullable Workspace workspace;

  public CommandRunner(WorkerContext worker) {
    this.fileSystems = worker.fileSystems();
    this.shape = worker.shape();
    this.localScratch = worker.scratchDirectory();
  }

  public TaskResult run(CommandWork work, RunningAttempt attempt) throws IOException {
    Workspace space = workspace();
    ResultDirectory results = new ResultDirectory(fileSystems, work.options().results());
    Path directory = Files.createDirectory(space.scratch().resolve(attempt.id()));
    RetryPolicy retryPolicy = fileSystems.retryPolicy().cancelledBy(attempt::range);
    boolean hasRun = false;
    try {
      for (int tries = 1; ; tries++) {
        attempt.range();
        Path output = Files.createDirectory(directory.resolve("try-" + tries));
        ProcessBuilder builder = prepare(space, work, results, retryPolicy, output, tries);
        long start = System.nanoTime();
        Process process = space.reaper().start(builder, work.command().text());
        hasRun = true;
        boolean ended = await(space.reaper(), process, work.options().timeoutMillis(), attempt);
        double seconds = Math.round((System.nanoTime() - start) / 1e6) / 1e3;
        ExitStatus exit =
            new ExitStatus(
                ended ? process.exitValue() : TIMED_OUT, !ended, tries, seconds, space.host());
        if (exit.succeeded() || tries > work.options().retries()) {
          attempt.seal();
          return retryPolicy.call(
              () -> store(results, work.options().runId(), attempt.id(), exit, output));
        }
        FileUtil.fullyDelete(output.toFile(), true);
      }
    } catch (IOException e) {
      if (hasRun && !work.repeatable()) {
        // Any other exception would have the scheduler run the command again.
        throw new JobFailedException(
            "The command on line %s ran, but its result was lost: %s"
                .formatted(work.command().line(), Failure.causeOf(e)),
            e);
      }
      throw e;
    } finally {
      FileUtil.fullyDelete(directory.toFile(), true);
    }
  }

  /** Returns once every process that a command left behind is dead. */
  @Override
  public void close() {
    try {
      if (workspace != null) {
        workspace.reaper().close();
      }
    } catch (IOException e) {
      LOG.warn("Cannot end the process reaper", e);
    }
  }

  private Workspace workspace() throws IOException {
    if (workspace == null || !workspace.reaper().isAlive()) {
      Files.createDirectories(localScratch.toFile().getCanonicalFile().toPath());
      Path scratch = Files.createTempDirectory(localScratch.toAbsolutePath(), "evenkeel-run-");
      workspace =
          new Workspace(
              scratch,
              new ProcessReaper(scratch),
              new ShippedFiles(scratch.resolve("files")),
              System.getenv().getOrDefault("NM_HOST", "localhost"));
    }
    return workspace;
  }

  private ProcessBuilder prepare(
      Workspace space,
      CommandWork work,
      ResultDirectory results,
      RetryPolicy retryPolicy,
      Path output,
      int tries)
      throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder()
            .redirectInput(new File("/dev/null"))
            // Appending, so that `>> /dev/stderr` and plain writes do not overwrite each other.
            .redirectOutput(
                ProcessBuilder.Redirect.appendTo(output.resolve(ResultDirectory.STDOUT).toFile()))
            .redirectError(
                ProcessBuilder.Redirect.appendTo(output.resolve(ResultDirectory.STDERR).toFile()));
    if (!work.options().inPlace()) {
      Path directory = Files.createDirectory(output.resolve("work"));
      space.files().linkInto(directory, work.options(), results, retryPolicy);
      builder.directory(directory.toFile());
    }
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(SECRET.asMatchPredicate());
    if (environment.containsKey("CONTAINER_ID")) {
      // They are the worker's. The first would hide the working directory from a Java program.
      environment.keySet().removeAll(Set.of("CLASSPATH", "GLIBC_TUNABLES"));
    }
    environment.put("EVENKEEL_TASK_ID", work.command().id());
    environment.put("EVENKEEL_TASK_LINE", Integer.toString(work.command().line()));
    environment.put("EVENKEEL_TASK_TRY", Integer.toString(tries));
    environment.put("EVENKEEL_TASK_CORES", Integer.toString(shape.cores()));
    return builder;
  }

  /** Returns whether it ended in time. However this ends, the command is no longer running. */
  private static boolean await(
      ProcessReaper reaper, Process process, long timeoutMillis, RunningAttempt attempt)
      throws IOException {
    // The command may have ended in time while this worker was paused.
    DoubleSupplier clock = MonotonicClock.pauseAware();
    double start = clock.getAsDouble();
    AtomicBoolean ended = new AtomicBoolean();
    try (Closeable ending = () -> end(reaper, process, ended.get())) {
      reaper.watch(process);
      long left = timeoutMillis == 0 ? Long.MAX_VALUE : timeoutMillis;
      for (long spent = 0;
          !ended.get() && spent < left;
          spent = (long) (1000 * (clock.getAsDouble() - start))) {
        attempt.range();
        ended.set(process.waitFor(Math.min(POLL_MILLIS, left - spent), TimeUnit.MILLISECONDS));
      }
      return ended.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while a command was running");
    }
  }

  private static void end(ProcessReaper reaper, Process process, boolean ended) throws IOException {
    try {
      if (ended) {
        reaper.killGroup();
      } else {
        reaper.kill();
      }
    } catch (IOException reaperGone) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
      throw reaperGone;
    }
  }

  private static TaskResult store(
      ResultDirectory results, String runId, String attemptId, ExitStatus exit, Path output)
      throws IOException {
    long bytes =
        Files.size(output.resolve(ResultDirectory.STDOUT))
            + Files.size(output.resolve(ResultDirectory.STDERR));
    if (ResultDirectory.needsDirectory(results.uri(), exit, bytes)) {
      results.writeAttempt(
          runId, attemptId, exit, name -> NamedFiles.newInputStream(output.resolve(name)));
    }
    TaskResult result = new TaskResult(0, bytes).with(ExitStatus.KEY, exit);
    return exit.succeeded()
        ? result
        : result.withError(exit.timedOut() ? "It timed out." : "Status " + exit.status() + ".");
  }
}
