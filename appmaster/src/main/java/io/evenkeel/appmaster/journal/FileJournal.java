package io.evenkeel.appmaster.journal;

import com.fasterxml.jackson.databind.JsonNode;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.protocol.Failure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A journal in {@link JournalFiles}. The entries that arrive during one write share the next. They
 * are flushed to an open file or, where the file system cannot flush, stored as a segment. A
 * checkpoint is begun by each master, after any failed write, and when the last has grown too long.
 *
 * <p>The master's lock is checked after every write. Once it is lost no append completes, not even
 * with a failure, which would end the job and remove files that the next master needs.
 */
public final class FileJournal implements Journal {
  private static final Logger LOG = LoggerFactory.getLogger(FileJournal.class);

  /** What a segment counts for at least, which bounds how many a new master must open. */
  private static final long MIN_SEGMENT_BYTES = 64 << 10;

  private record Append(JournalEntry entry, CompletableFuture<Void> durable) {}

  private final MasterLock lock;
  private final JournalFiles files;
  private final RetryPolicy retry;
  private final long rollBytes;
  private final Executor writer;
  private final JournalState recovered;
  private final JournalState state = new JournalState();
  private final BlockingQueue<Append> waiting = new LinkedBlockingQueue<>();
  private final CompletableFuture<IOException> fenced = new CompletableFuture<>();
  private @Nullable FSDataOutputStream out;
  private long bytesUntilRoll;
  private int fileCount;

  /** Continues the journal beside the lock. {@code writer} must run one task at a time. */
  public FileJournal(MasterLock lock, RetryPolicy retry, long rollBytes, Executor writer)
      throws IOException {
    this.lock = lock;
    this.files = new JournalFiles(lock.fileSystem(), lock.directory());
    this.retry = retry;
    this.rollBytes = rollBytes;
    this.writer = writer;
    this.recovered = retry.call(() -> read(files.fileSystem(), files.directory()));
    recovered.entries().forEach(state::add);
  }

  public static JournalState read(FileSystem fileSystem, Path directory) throws IOException {
    JournalState replay = new JournalState();
    new JournalFiles(fileSystem, directory).read(JournalEntry.class, replay::add);
    return replay;
  }

  /**
   * The entries as plain JSON, for a journal whose requests and results may be of unknown types.
   */
  public static List<JsonNode> readUntyped(FileSystem fileSystem, Path directory)
      throws IOException {
    List<JsonNode> entries = new ArrayList<>();
    new JournalFiles(fileSystem, directory).read(JsonNode.class, entries::add);
    return entries;
  }

  /** What earlier masters left. */
  public JournalState recovered() {
    return recovered;
  }

  /** Completes with the cause when the lock is lost or out of reach. The master must then exit. */
  public CompletableFuture<IOException> fenced() {
    return fenced;
  }

  @Override
  public CompletableFuture<Void> append(JournalEntry entry) {
    Append append = new Append(entry, new CompletableFuture<>());
    waiting.add(append);
    writer.execute(this::commitWaiting);
    return append.durable();
  }

  private void commitWaiting() {
    List<Append> batch = new ArrayList<>();
    waiting.drainTo(batch);
    if (batch.isEmpty() || fenced.isDone()) {
      return;
    }
    IOException failure = null;
    try {
      List<JournalEntry> entries = batch.stream().map(Append::entry).toList();
      entries.forEach(state::add);
      retry.run(() -> store(entries));
    } catch (IOException | RuntimeException e) {
      LOG.warn("Cannot write the journal", e);
      bytesUntilRoll = 0;
      failure =
          new IOException(
              "Cannot write the journal in " + files.directory() + ": " + Failure.causeOf(e), e);
    }
    try {
      lock.check();
    } catch (IOException e) {
      fenced.complete(e);
      return;
    }
    for (Append append : batch) {
      if (failure == null) {
        append.durable().complete(null);
      } else {
        append.durable().completeExceptionally(failure);
      }
    }
  }

  private void store(List<JournalEntry> entries) throws IOException {
    if (bytesUntilRoll > 0) {
      try {
        bytesUntilRoll -= extend(entries);
        return;
      } catch (IOException e) {
        LOG.warn("Cannot extend the journal, so it is written anew: {}", Failure.causeOf(e));
        bytesUntilRoll = 0;
      }
    }
    IOUtils.cleanupWithLogger(LOG, out);
    out = null;
    Path checkpoint = nextFile(JournalFiles.CHECKPOINT);
    long bytes = begin(checkpoint, state.entries());
    files.deleteBefore(checkpoint);
    bytesUntilRoll = bytes + rollBytes;
  }

  /** Returns how many bytes that counts for. */
  private long extend(List<JournalEntry> entries) throws IOException {
    if (out == null) {
      return Math.max(MIN_SEGMENT_BYTES, begin(nextFile(JournalFiles.SEGMENT), entries));
    }
    long before = out.getPos();
    JournalFiles.write(entries, out);
    out.hflush();
    return out.getPos() - before;
  }

  /** A file takes its name once these are durable. It stays open if it can be flushed. */
  private long begin(Path file, List<JournalEntry> entries) throws IOException {
    Path draft = lock.newDraft();
    FSDataOutputStream stream = files.create(draft);
    out = stream;
    JournalFiles.write(entries, stream);
    long bytes = stream.getPos();
    if (stream.hasCapability(StreamCapabilities.HSYNC)) {
      stream.hflush();
    } else {
      out = null;
      stream.close();
    }
    lock.check();
    FileUtil.rename(files.fileSystem(), draft, file);
    return bytes;
  }

  private Path nextFile(String suffix) {
    return lock.file(String.format(Locale.ROOT, "-%09d%s", fileCount++, suffix));
  }
}
