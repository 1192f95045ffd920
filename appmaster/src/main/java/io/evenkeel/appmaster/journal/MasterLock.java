package io.evenkeel.appmaster.journal;

import io.evenkeel.common.files.Directory;
import io.evenkeel.common.files.HadoopDirectory;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.staging.StagingDirectory;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * One master's right to write its application's records. It fences a master that YARN has replaced
 * while it was paused or cut off, and that does not know it.
 *
 * <p>Before it reads anything, a master deletes the locks of those before it, and then their
 * temporary files. So what was written before a {@link #check} that passed is seen by every
 * successor. And a master that writes a temporary file, checks and renames fails wherever it was
 * paused: it finds no lock, or no such file.
 */
public final class MasterLock implements StagingDirectory.Fence {
  /** The application has a later master, or has ended. */
  public static final class LostException extends IOException {
    LostException(int attempt) {
      super("Master " + attempt + " has been replaced, or its application has ended");
    }
  }

  private static final String LOCK = ".lock";
  private static final String TEMP = ".draft";

  private final HadoopDirectory directory;
  private final int attempt;
  private final RetryPolicy retry;

  private MasterLock(FileSystem fileSystem, Path directory, int attempt, RetryPolicy retry) {
    this.directory = new HadoopDirectory(fileSystem, directory.toUri());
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
    retry.run(lock::fenceEarlierMasters);
    return lock;
  }

  /** Fences every master. YARN calls an application killed before its master is dead. */
  public static void revoke(FileSystem fileSystem, Path path) throws IOException {
    Directory directory = new HadoopDirectory(fileSystem, path.toUri());
    for (String suffix : List.of(LOCK, TEMP)) {
      for (String name : list(directory, suffix)) {
        directory.delete(name);
      }
    }
  }

  /** A file in the lock's directory. A later master's files sort after an earlier one's. */
  Path file(String suffix) {
    return new Path(directory.resolve(name(suffix)));
  }

  HadoopDirectory directory() {
    return directory;
  }

  /**
   * Returns only if this master still has the lock.
   *
   * @throws LostException if it has not
   */
  @Override
  public void check() throws IOException {
    if (!retry.call(() -> directory.exists(name(LOCK)))) {
      throw new LostException(attempt);
    }
  }

  @Override
  public Path newTempFile() {
    return file("-" + UUID.randomUUID() + TEMP);
  }

  private String name(String suffix) {
    return String.format(Locale.ROOT, "%06d%s", attempt, suffix);
  }

  private void fenceEarlierMasters() throws IOException {
    directory.create(name(LOCK)).close();
    for (String suffix : List.of(LOCK, TEMP)) {
      for (String name : list(directory, suffix)) {
        int order = name.compareTo(name(LOCK));
        if (order > 0) {
          throw new LostException(attempt);
        } else if (order < 0) {
          directory.delete(name);
        }
      }
    }
  }

  private static List<String> list(Directory directory, String suffix) throws IOException {
    return directory.list(".").stream().filter(name -> name.endsWith(suffix)).toList();
  }
}
