package io.evenkeel.matrix.multiply;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.factor.Operand;
import java.io.IOException;
import java.util.List;

/** Keeps what was computed from a changed input out of the result. */
final class Pins {
  /** Reads factors, and returns how many bytes. */
  interface Reading {
    long run() throws IOException;
  }

  private Pins() {}

  /** Fails unless the factors are the job's own versions both before and after the reading. */
  static long around(FileSystems fileSystems, List<Factor> factors, Reading reading)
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
      if (factor instanceof Operand dense) {
        dense.file().check(fileSystems);
      }
    }
  }
}
