package io.evenkeel.appmaster.journal;

import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.staging.StoredJson;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A journal of JSON lines. Each file starts with a summary of those before it and takes its name
 * only once that is written, so the last file by name is always the whole journal. A new file is
 * begun by each master, after any failed write, and whenever the last has grown too long.
 */
public final class FileJournal implements Journal {
  private static final Logger LOG = LoggerFactory.getLogger(FileJournal.class);
  private static final String SUFFIX = ".jsonl";

  private final FileSystem fileSystem;
  private final Path directory;
  private final int masterAttempt;
  private final long rollBytes;
  private final Executor writer;
  private final Replay state;
  private final AtomicInteger waiting = new AtomicInteger();
  private final List<CompletableFuture<Void>> unflushed = new ArrayList<>();
  private @Nullable FSDataOutputStream out;
  private long rollAt;
  private int files;

  /** Continues the journal in an existing directory. {@code writer} must run one task at a time. */
  public FileJournal(
      FileSystem fileSystem, Path directory, int masterAttempt, long rollBytes, Executor writer)
      throws IOException {
    this.fileSystem = fileSystem;
    this.directory = directory;
    this.masterAttempt = masterAttempt;
    this.rollBytes = rollBytes;
    this.writer = writer;
    this.state = read(fileSystem, directory);
  }

  public static Replay read(FileSystem fileSystem, Path directory) throws IOException {
    Replay replay = new Replay();
    List<Path> files = files(fileSystem, directory);
    if (files.isEmpty()) {
      return replay;
    }
    Path last = files.get(files.size() - 1);
    try (InputStream in = new BufferedInputStream(fileSystem.open(last))) {
      // A line without its end was cut off by a crash, and nobody was told that it was safe.
      ByteArrayOutputStream line = new ByteArrayOutputStream();
      for (int next = in.read(); next >= 0; next = in.read()) {
        if (next == '\n') {
          replay.add(StoredJson.read(line.toByteArray(), JournalEntry.class, last.toString()));
          line.reset();
        } else {
          line.write(next);
        }
      }
    }
    return replay;
  }

  @Override
  public CompletableFuture<Void> append(JournalEntry entry) {
    CompletableFuture<Void> safe = new CompletableFuture<>();
    waiting.incrementAndGet();
    writer.execute(() -> write(entry, safe));
    return safe;
  }

  private void write(JournalEntry entry, CompletableFuture<Void> safe) {
    unflushed.add(safe);
    boolean lastInLine = waiting.decrementAndGet() == 0;
    try {
      state.add(entry);
      if (out == null || out.getPos() >= rollAt) {
        roll();
      } else {
        writeLine(out, entry);
        if (!lastInLine) {
          return;
        }
        out.hflush();
      }
      unflushed.forEach(waiter -> waiter.complete(null));
    } catch (IOException | RuntimeException e) {
      LOG.warn("Cannot write the journal", e);
      rollAt = 0;
      IOException failure =
          new IOException(
              "Cannot write the journal in " + directory + ": " + Failure.causeOf(e), e);
      unflushed.forEach(waiter -> waiter.completeExceptionally(failure));
    }
    unflushed.clear();
  }

  private void roll() throws IOException {
    IOUtils.cleanupWithLogger(LOG, out);
    out = null;
    String name = String.format(Locale.ROOT, "%06d-%09d", masterAttempt, files++);
    Path draft = new Path(directory, name);
    Path file = new Path(directory, name + SUFFIX);
    FSDataOutputStream next = fileSystem.createFile(draft).overwrite(true).build();
    out = next;
    for (JournalEntry entry : state.entries()) {
      writeLine(next, entry);
    }
    next.hflush();
    List<Path> older = files(fileSystem, directory);
    if (!fileSystem.rename(draft, file)) {
      throw new IOException("Cannot rename " + draft);
    }
    rollAt = 2 * next.getPos() + rollBytes;
    for (Path old : older) {
      fileSystem.delete(old, false);
    }
  }

  private static void writeLine(OutputStream out, JournalEntry entry) throws IOException {
    out.write(StoredJson.write(entry));
    out.write('\n');
  }

  private static List<Path> files(FileSystem fileSystem, Path directory) throws IOException {
    try {
      return Arrays.stream(
              fileSystem.listStatus(directory, path -> path.getName().endsWith(SUFFIX)))
          .map(FileStatus::getPath)
          .sorted()
          .toList();
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }
}
