package io.evenkeel.appmaster.journal;

import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.staging.StagingDirectory;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * One master's right to write its application's records. It fences a master that YARN has replaced
 * while it was paused or cut off, and that does not know it.
 *
 * <p>Before it reads anything, a master deletes the locks of those before it, and then their
 * drafts. So what was written before a {@link #check} that passed is seen by every successor. And a
 * master that writes a draft, checks and renames fails wherever it was paused: it finds no lock, or
 * no draft.
 */
public final class MasterLock implements StagingDirectory.Fence {
  /** The application has a later master, or has ended. */
  public static final class LostException extends IOException {
    LostException(int attempt) {
      super("Master " + attempt + " has been replaced, or its application has ended");
    }
  }

  private static final String LOCK = ".lock";
  private static final String DRAFT = ".draft";

  private final FileSystem fileSystem;
  private final Path directory;
  private final int attempt;
  private final RetryPolicy retry;

  private MasterLock(FileSystem fileSystem, Path directory, int attempt, RetryPolicy retry) {
    this.fileSystem = fileSystem;
    this.directory = directory;
    this.attempt = attempt;
    this.retry = retry;
  }

  /**
   * Takes the lock in an existing directory from any earlier master.
   *
   * @throws LostException if a later master has it
   */
  public static MasterLock acquire(
      FileSystem fileSystem, Path directory, int attempt, RetryPolicy retry) throws IOException {
    MasterLock lock = new MasterLock(fileSystem, directory, attempt, retry);
    retry.run(lock::take);
    return lock;
  }

  /** Fences every master. YARN calls an application killed before its master is dead. */
  public static void revoke(FileSystem fileSystem, Path directory) throws IOException {
    for (String suffix : List.of(LOCK, DRAFT)) {
      for (Path file : list(fileSystem, directory, suffix)) {
        fileSystem.delete(file, false);
      }
    }
  }

  public FileSystem fileSystem() {
    return fileSystem;
  }

  /** A file in the lock's directory. A later master's files sort after an earlier one's. */
  public Path file(String suffix) {
    return new Path(directory, String.format(Locale.ROOT, "%06d%s", attempt, suffix));
  }

  public Path directory() {
    return directory;
  }

  /**
   * Returns only if this master still has the lock.
   *
   * @throws LostException if it has not
   */
  @Override
  public void check() throws IOException {
    if (!retry.call(() -> fileSystem.exists(file(LOCK)))) {
      throw new LostException(attempt);
    }
  }

  @Override
  public Path newDraft() {
    return file("-" + UUID.randomUUID() + DRAFT);
  }

  private void take() throws IOException {
    Path own = file(LOCK);
    fileSystem.createFile(own).overwrite(true).build().close();
    for (String suffix : List.of(LOCK, DRAFT)) {
      for (Path file : list(fileSystem, directory, suffix)) {
        int order = file.getName().compareTo(own.getName());
        if (order > 0) {
          throw new LostException(attempt);
        } else if (order < 0) {
          fileSystem.delete(file, false);
        }
      }
    }
  }

  private static List<Path> list(FileSystem fileSystem, Path directory, String suffix)
      throws IOException {
    try {
      return Arrays.stream(
              fileSystem.listStatus(directory, path -> path.getName().endsWith(suffix)))
          .map(FileStatus::getPath)
          .toList();
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }
}
