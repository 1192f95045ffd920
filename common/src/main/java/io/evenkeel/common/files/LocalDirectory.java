package io.evenkeel.common.files;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.Threads;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Local files. Hadoop's local file system would start a process to set each new file's mode. */
public record LocalDirectory(URI uri) implements Directory {
  private static final Logger LOG = LoggerFactory.getLogger(LocalDirectory.class);
  private static final int MAX_DELETE_PASSES = 10;

  /** A journalling file system serves the requests that wait together with one commit. */
  private static final int SYNC_THREADS = 16;

  /** A joined file is synced anyway, so the disk takes this much while the rest is being copied. */
  private static final long EARLY_SYNC_BYTES = 16 << 20;

  @Override
  public void forEachName(String path, Consumer<String> action) throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(file(path))) {
      entries.forEach(entry -> action.accept(entry.getFileName().toString()));
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    } catch (NoSuchFileException e) {
      LOG.debug("{} is missing, and so has no names", file(path));
    }
  }

  @Override
  public long length(String path) throws IOException {
    try {
      return Files.size(file(path));
    } catch (NoSuchFileException e) {
      return -1;
    }
  }

  @Override
  public boolean isDirectory(String path) {
    return Files.isDirectory(file(path));
  }

  @Override
  public Status status(String path) throws IOException {
    BasicFileAttributes found =
        Files.readAttributes(file(path), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    return new Status(
        found.isDirectory(), found.size(), found.lastModifiedTime().to(TimeUnit.NANOSECONDS));
  }

  @Override
  public InputStream open(String path) throws IOException {
    return NamedFiles.newInputStream(file(path));
  }

  @Override
  public OutputStream create(String path) throws IOException {
    return NamedFiles.newOutputStream(file(path));
  }

  @Override
  public OutputStream createReplicated(String path) throws IOException {
    Path file = file(path);
    createDirectories(requireNonNull(file.getParent()));
    return NamedFiles.newOutputStream(file);
  }

  @Override
  public void mkdirs(String path) throws IOException {
    createDirectories(file(path));
  }

  @Override
  public void concat(String target, long offset, List<String> sources) throws IOException {
    ExecutorService thread = Threads.pool("sync", 1);
    try (FileChannel whole = NamedFiles.open(file(target), StandardOpenOption.WRITE)) {
      whole.position(offset);
      CompletableFuture<?> syncing = CompletableFuture.completedFuture(null);
      long unsynced = offset;
      for (String source : sources) {
        if (unsynced >= EARLY_SYNC_BYTES && syncing.isDone()) {
          syncing = syncing.thenRunAsync(() -> force(file(target)), thread);
          unsynced = 0;
        }
        unsynced += copy(file(source), whole);
        // At once, so that the disk never holds the bytes twice.
        Files.delete(file(source));
      }
      Threads.await(syncing);
    } finally {
      thread.shutdown();
    }
  }

  @Override
  public void sync(Collection<String> paths) throws IOException {
    ExecutorService threads = Threads.pool("sync", SYNC_THREADS);
    try {
      Threads.await(
          CompletableFuture.allOf(
              paths.stream()
                  .map(path -> CompletableFuture.runAsync(() -> force(file(path)), threads))
                  .toArray(CompletableFuture<?>[]::new)));
    } finally {
      threads.shutdown();
    }
  }

  @Override
  public void rename(String from, String to, boolean overwrite) throws IOException {
    if (overwrite) {
      Files.move(file(from), file(to), StandardCopyOption.ATOMIC_MOVE);
    } else {
      Files.move(file(from), file(to));
    }
  }

  @Override
  public void delete(String path) throws IOException {
    for (int pass = 1; ; pass++) {
      try {
        deleteTree(file(path));
        return;
      } catch (DirectoryNotEmptyException e) {
        // An attempt that has not been cancelled yet created a file meanwhile.
        if (pass == MAX_DELETE_PASSES) {
          throw e;
        }
      }
    }
  }

  private Path file(String path) {
    return FileSystems.localPath(uri.getPath() + "/" + path);
  }

  private static void createDirectories(Path directory) throws IOException {
    // Java 17 refuses a link to a directory.
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(directory);
    }
  }

  private static List<Path> entries(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }

  private static void deleteTree(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      for (Path entry : entries(path)) {
        deleteTree(entry);
      }
    }
    Files.deleteIfExists(path);
  }

  /** Returns its length. */
  private static long copy(Path source, FileChannel to) throws IOException {
    try (FileChannel from = NamedFiles.open(source)) {
      long length = from.size();
      for (long done = 0; done < length; ) {
        long count = from.transferTo(done, length - done, to);
        if (count == 0) {
          throw new EOFException(FileSystems.display(source) + " ends at byte " + done);
        }
        done += count;
      }
      return length;
    }
  }

  private static void force(Path path) {
    try (FileChannel channel = NamedFiles.open(path)) {
      channel.force(true);
    } catch (IOException e) {
      if (!Files.isDirectory(path)) {
        throw new UncheckedIOException(e);
      }
      // Some network file systems cannot force a directory, and a drop box cannot be opened.
      LOG.debug("Cannot force {} to disk", path, e);
    }
  }
}
