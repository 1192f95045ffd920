package io.evenkeel.transfer.source;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.protocol.Failure;
import java.io.FileNotFoundException;
import java.nio.file.FileSystemException;
import org.apache.hadoop.hdfs.BlockMissingException;

/** Turns an exception into a phrase that can follow a file's name in a message. */
public final class ErrorText {
  private ErrorText() {}

  public static String of(Throwable thrown) {
    if (thrown instanceof FileNotFoundException) {
      return "no such file or directory";
    }

    if (thrown instanceof BlockMissingException missing) {
      return missingBlock(missing.getOffset());
    }
    if (thrown instanceof FileSystemException local) {
      return Failure.reasonOf(local);
    }
    if (thrown instanceof BadInputException && thrown.getCause() != null) {
      return of(thrown.getCause());
    }
    return Failure.causeOf(thrown).lines().findFirst().orElse("").replaceFirst("\\.$", "");
  }

  /** The same, after the name of the local file that the error concerns, if it has one. */
  public static String withFile(Throwable thrown) {
    return thrown instanceof FileSystemException ? Failure.causeOf(thrown) : of(thrown);
  }

  public static String missingBlock(long offset) {
    return "its block at byte " + offset + " is missing or corrupt; see `hdfs fsck`";
  }
}
