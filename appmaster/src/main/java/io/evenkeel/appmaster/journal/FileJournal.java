package io.evenkeel.appmaster.journal;

import com.fasterxml.jackson.databind.JsonNode;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.HadoopDirectory;
import io.evenkeel.common.files.ResolvedPath;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.staging.StoredJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A journal in files, with one JSON record a line. A checkpoint starts with a summary of all that
 * came before it, and a segment continues the file before it. So the whole journal is the last
 * checkpoint by name, and the segments after that.
 *
 * <p>The entries that arrive during one write share the next. They are flushed to an open file or,
 * where the file system cannot flush, stored as a segment. A checkpoint is begun by each master,
 * after any failed write, and when the last has grown too long.
 *
 * <p>The master's lock is checked after every write. Once it is lost no append completes, not even
 * with a failure, which would end the job and remove files that the next master needs.
 */
public final class FileJournal implements Journal {
  private static final Logger LOG = LoggerFactory.getLogger(FileJournal.class);

  private static final String CHECKPOINT = ".jsonl";
  private static final String SEGMENT = ".segment";

  /** What a segment counts for at least, which bounds how many a new master must open. */
  private static final long MIN_SEGMENT_BYTES = 64 << 10;

  private record Append(JournalEntry entry, CompletableFuture<Void> durable) {}

  private final MasterLock lock;
  private final HadoopDirectory files;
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
    this.files = lock.directory();
    this.retry = retry;
    this.rollBytes = rollBytes;
    this.writer = writer;
    this.recovered = retry.call(() -> read(files.fileSystem(), new Path(files.uri())));
    recovered.entries().forEach(state::add);
  }

  public static JournalState read(FileSystem fileSystem, Path directory) throws IOException {
    JournalState replay = new JournalState();
    read(fileSystem, directory, JournalEntry.class, replay::add);
    return replay;
  }

  /**
   * The entries as plain JSON, for a journal whose requests and results may be of unknown types.
   */
  public static List<JsonNode> readUntyped(FileSystem fileSystem, Path directory)
      throws IOException {
    List<JsonNode> entries = new ArrayList<>();
    read(fileSystem, directory, JsonNode.class, entries::add);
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

  @Override
  public void forgetResults(String jobId) {
    writer.execute(() -> state.forgetResults(jobId));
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
              "Cannot write the journal in " + new Path(files.uri()) + ": " + Failure.causeOf(e),
              e);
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
    Path checkpoint = nextFile(CHECKPOINT);
    long bytes = begin(checkpoint, state.entries());
    for (String name : list(files).headSet(checkpoint.getName())) {
      files.delete(name);
    }
    bytesUntilRoll = bytes + rollBytes;
  }

  /** Returns how many bytes that counts for. */
  private long extend(List<JournalEntry> entries) throws IOException {
    if (out == null) {
      return Math.max(MIN_SEGMENT_BYTES, begin(nextFile(SEGMENT), entries.stream()));
    }
    long before = out.getPos();
    write(entries.stream(), out);
    out.hflush();
    return out.getPos() - before;
  }

  /** A file takes its name once these are durable. It stays open if it can be flushed. */
  private long begin(Path file, Stream<JournalEntry> entries) throws IOException {
    Path temp = lock.newTempFile();
    FSDataOutputStream stream = ResolvedPath.of(files.fileSystem(), temp).replicatedFile().build();
    out = stream;
    write(entries, stream);
    long bytes = stream.getPos();
    if (stream.hasCapability(StreamCapabilities.HSYNC)) {
      stream.hflush();
    } else {
      out = null;
      stream.close();
    }
    lock.check();
    FileSystems.rename(files.fileSystem(), temp, file, Rename.NONE);
    return bytes;
  }

  private Path nextFile(String suffix) {
    return lock.file(String.format(Locale.ROOT, "-%09d%s", fileCount++, suffix));
  }

  private static void write(Stream<JournalEntry> entries, OutputStream out) throws IOException {
    // The stream's iterator would hold all of a job's entries at once.
    try {
      entries.forEachOrdered(entry -> write(entry, out));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static void write(JournalEntry entry, OutputStream out) {
    try {
      out.write(StoredJson.writeWithRequest(entry));
      out.write('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <T> void read(FileSystem fileSystem, Path path, Class<T> type, Consumer<T> reader)
      throws IOException {
    HadoopDirectory files = new HadoopDirectory(fileSystem, path.toUri());
    NavigableSet<String> names = list(files);
    String checkpoint =
        names.descendingSet().stream()
            .filter(name -> name.endsWith(CHECKPOINT))
            .findFirst()
            .orElse("");
    for (String name : names.tailSet(checkpoint)) {
      String origin = new Path(path, name).toString();
      // To the end of the stream: the listed length of an open file lags what has been flushed.
      try (InputStream in = files.open(name)) {
        // A line without its end was cut off by a crash, and nobody was told that it was safe.
        var lines = new LineSplitter(line -> reader.accept(StoredJson.read(line, type, origin)));
        in.transferTo(lines.asStream());
      }
    }
  }

  private static NavigableSet<String> list(HadoopDirectory files) throws IOException {
    NavigableSet<String> names = files.list(".");
    names.removeIf(name -> !name.endsWith(CHECKPOINT) && !name.endsWith(SEGMENT));
    return names;
  }
}
