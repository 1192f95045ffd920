package io.evenkeel.transfer.export;

import io.evenkeel.common.files.FileIo;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.transfer.export.output.LocalFiles;
import io.evenkeel.transfer.export.output.TargetFile;
import io.evenkeel.transfer.server.ChecksumClient;
import io.evenkeel.transfer.source.Entry;
import io.evenkeel.transfer.source.SourceFile;
import io.evenkeel.transfer.source.StoredChecksum;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;

/** Tells by content whether a file at the destination is already a copy of its sources. */
final class ContentComparator implements Closeable {
  private final ChecksumClient checksums;

  ContentComparator(Configuration configuration) {
    this.checksums = new ChecksumClient(configuration);
  }

  /** False if there is any doubt. */
  boolean isCopy(TargetFile target) {
    try (FileChannel copy =
        FileIo.open(target.path(), StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS)) {
      if (copy.size() != target.length()) {
        return false;
      }
      long offset = 0;
      for (Entry source : target.sources()) {
        if (source.length() > 0 && !matches(target, copy, offset, source.file())) {
          return false;
        }
        offset += source.length();
      }
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    checksums.close();
  }

  private boolean matches(TargetFile target, FileChannel copy, long offset, SourceFile source)
      throws IOException {
    if (FileSystems.isLocal(source.path())) {
      try (FileChannel original = FileIo.open(FileSystems.localPath(source.path()))) {
        return LocalFiles.crc(original, 0, source.length())
            .equals(LocalFiles.crc(copy, offset, source.length()));
      }
    }
    StoredChecksum stored = checksums.of(source);
    if (stored.exists()) {
      return stored.matches(LocalFiles.crc(copy, offset, source.length()));
    }
    // Without a checksum, the only evidence is a time that --preserve has kept.
    return !source.open()
        && Files.getLastModifiedTime(target.path()).to(TimeUnit.NANOSECONDS)
            == source.modifiedNanos();
  }
}
