package io.evenkeel.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A started command. Closing kills it and its descendants, if it has not ended. */
public final class RunningProcess implements Closeable {
  private static final int ERROR_CHARACTERS_SHOWN = 3000;

  private final List<String> words;
  private final Path output = Files.createTempFile("evenkeel-bench-", ".out");
  private final Path errors = Files.createTempFile("evenkeel-bench-", ".err");
  private final long startNanos = System.nanoTime();
  private final Process process;
  private final CompletableFuture<Long> endNanos;

  RunningProcess(ProcessBuilder builder) throws IOException {
    words = builder.command();
    try {
      process = builder.redirectOutput(output.toFile()).redirectError(errors.toFile()).start();
    } catch (IOException e) {
      deleteFiles();
      throw e;
    }
    endNanos = process.onExit().thenApply(ended -> System.nanoTime());
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  /** Throws unless the command succeeds. */
  public FinishedProcess await() throws IOException {
    try {
      process.waitFor();
    } catch (InterruptedException e) {
      throw new InterruptedIOException("Interrupted.");
    }
    return awaitUninterruptibly();
  }

  FinishedProcess awaitUninterruptibly() throws IOException {
    long end = endNanos.join();
    if (process.exitValue() != 0) {
      String said = new String(Files.readAllBytes(errors), UTF_8);
      throw new IOException(
          String.join(" ", words)
              + " ended with status "
              + process.exitValue()
              + ":\n"
              + said.substring(Math.max(0, said.length() - ERROR_CHARACTERS_SHOWN)));
    }
    return new FinishedProcess(Files.readString(output), startNanos, end);
  }

  @Override
  public void close() throws IOException {
    if (process.isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
      endNanos.join();
    }
    deleteFiles();
  }

  private void deleteFiles() throws IOException {
    Files.delete(output);
    Files.delete(errors);
  }
}
