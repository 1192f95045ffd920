package io.evenkeel.matrix.plan;

import io.evenkeel.common.files.RangeReader;
import io.evenkeel.matrix.factor.Operand;
import io.evenkeel.matrix.graph.StandardWorker;
import java.net.URI;

/** The reading of an operand's blocks, whose lines lie apart in the file unless they are whole. */
record Reads(Operand operand, int entryBytes, int cheapGapBytes, double byteSeconds) {
  static Reads of(Operand operand) {
    URI path = operand.file().path();
    return new Reads(
        operand,
        operand.type().bytes(),
        RangeReader.cheapGapBytes(path),
        StandardWorker.readSeconds(path, 1));
  }

  double bytes(long rows, long columns) {
    return bytes(rows, columns, 0);
  }

  double seconds(long rows, long columns) {
    return bytes(rows, columns, cheapGapBytes) * byteSeconds;
  }

  private double bytes(long rows, long columns, int chargePerRequest) {
    double lines = (double) (operand.rowMajor() ? rows : columns);
    long wanted = (operand.rowMajor() ? columns : rows) * entryBytes;
    long gap = Math.max(0, operand.lineLength() * entryBytes - wanted);
    return chargePerRequest
        + lines * (double) wanted
        + (lines - 1) * (double) (gap <= cheapGapBytes ? gap : chargePerRequest);
  }
}
