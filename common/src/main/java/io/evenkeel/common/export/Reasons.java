package io.evenkeel.common.export;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.protocol.Failure;
import java.io.FileNotFoundException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.apache.hadoop.hdfs.BlockMissingException;

/** Why something could not be done to a file, as a phrase to follow its name. */
public final class Reasons {
  private Reasons() {}

  public static String of(Throwable thrown) {
    if (thrown instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (thrown instanceof NoSuchFileException || thrown instanceof FileNotFoundException) {
      return "no such file or directory";
    }
    if (thrown instanceof FileAlreadyExistsException) {
      return "something else has taken its name";
    }
    if (thrown instanceof BlockMissingException missing) {
      return missingBlock(missing.getOffset());
    }
    if (thrown instanceof FileSystemException local && local.getReason() != null) {
      return local.getReason();
    }
    if (thrown instanceof BadInputException && thrown.getCause() != null) {
      return of(thrown.getCause());
    }
    return Failure.causeOf(thrown).lines().findFirst().orElse("").replaceFirst("\\.$", "");
  }

  public static String missingBlock(long offset) {
    return "its block at byte " + offset + " is missing or corrupt; see `hdfs fsck`";
  }
}
