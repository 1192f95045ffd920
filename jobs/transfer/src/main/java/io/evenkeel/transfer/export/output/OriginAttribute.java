package io.evenkeel.transfer.export.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.files.NamedFiles;
import io.evenkeel.transfer.source.SourceEntry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.util.Arrays;

/**
 * Marks a directory that an export made as DEST itself. Without the mark, the same command would
 * next find a directory at DEST and copy into it, as {@code hdfs dfs -get} does.
 */
public final class OriginAttribute {
  private static final String ATTRIBUTE = "evenkeel.origin";
  private static final String FORMAT = "1 ";

  private OriginAttribute() {}

  /** Makes the directory, so that it is never seen without its mark. */
  static void create(Path directory, SourceEntry source, Path scratch) throws IOException {
    Files.createDirectory(scratch);
    try {
      attributes(scratch).write(ATTRIBUTE, ByteBuffer.wrap(mark(source)));
    } catch (IOException e) {
      // Such as NFS 3, which has no extended attributes.
      NamedFiles.write(
          beside(directory),
          mark(source),
          StandardOpenOption.CREATE,
          StandardOpenOption.WRITE,
          LinkOption.NOFOLLOW_LINKS);
    }
    Files.move(scratch, directory);
  }

  public static boolean isCopyOf(Path directory, SourceEntry source) throws IOException {
    ByteBuffer found = ByteBuffer.allocate(mark(source).length);
    try {
      attributes(directory).read(ATTRIBUTE, found);
      return Arrays.equals(found.array(), mark(source));
    } catch (IOException e) {
      Path file = beside(directory);
      return Files.isRegularFile(file) && Arrays.equals(Files.readAllBytes(file), mark(source));
    }
  }

  /** Every snapshot of a directory is the same origin, and so is its path on a new NameNode. */
  private static byte[] mark(SourceEntry source) {
    String path = source.path().getPath().replaceFirst("/\\.snapshot/[^/]+", "");
    return (FORMAT + Fingerprint.of(path)).getBytes(UTF_8);
  }

  private static Path beside(Path directory) {
    return LocalFiles.hiddenBeside(directory, ".evenkeel-origin");
  }

  private static UserDefinedFileAttributeView attributes(Path directory) {
    return Files.getFileAttributeView(directory, UserDefinedFileAttributeView.class);
  }
}
