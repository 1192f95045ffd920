package io.evenkeel.matrix.factor;

import io.evenkeel.common.files.FileSystems;
import java.io.IOException;
import java.util.List;

/** Checks the user's files around a read, so that nothing computed from a changed one is kept. */
public final class UnchangedInputs {
  /** Reads factors, and returns how many bytes. */
  public interface Reading {
    long run() throws IOException;
  }

  private UnchangedInputs() {}

  /** Fails unless the factors are the job's own versions both before and after the reading. */
  public static long around(FileSystems fileSystems, List<Factor> factors, Reading reading)
      throws IOException {
    check(fileSystems, factors);
    long bytesRead;
    try {
      bytesRead = reading.run();
    } catch (IOException e) {
      // A changed input is the likeliest cause, and then no retry would help.
      check(fileSystems, factors);
      throw e;
    }
    // One HDFS stream can pass from one version of a file to the next.
    check(fileSystems, factors);
    return bytesRead;
  }

  private static void check(FileSystems fileSystems, List<Factor> factors) throws IOException {
    for (Factor factor : factors) {
      // A sparse one is the job's own copy.
      if (factor instanceof DenseFactor dense) {
        dense.file().check(fileSystems);
      }
    }
  }
}
