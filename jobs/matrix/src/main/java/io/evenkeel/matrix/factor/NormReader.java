package io.evenkeel.matrix.factor;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RangeReader;
import io.evenkeel.common.job.Range;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Reads {@link Norms}, and remembers the last range. */
public final class NormReader {
  private static final int BATCH = 1 << 17;

  private final FileSystems fileSystems;
  private final Norms norms;
  private long first;
  private double[] last = new double[0];

  public NormReader(FileSystems fileSystems, Norms norms) {
    this.fileSystems = fileSystems;
    this.norms = norms;
  }

  /**
   * The norms of at least {@code count} vectors from this one on, or null if there is no scaling.
   */
  public double @Nullable [] read(long from, int count) throws IOException {
    if (norms.runs().isEmpty() || count == 0) {
      return null;
    }
    if (from != first || count > last.length) {
      double[] values = new double[count];
      for (Norms.Run run : norms.runs()) {
        if (run.vectors().overlaps(new Range(from, from + count))) {
          read(run, from, values);
        }
      }
      first = from;
      last = values;
    }
    return last;
  }

  private void read(Norms.Run run, long from, double[] values) throws IOException {
    long end = Math.min(run.vectors().to(), from + values.length);
    try (RangeReader file =
        RangeReader.open(fileSystems, FileSystems.child(norms.directory(), run.attemptId()))) {
      for (long next = Math.max(from, run.vectors().from()); next < end; next += BATCH) {
        int count = (int) Math.min(BATCH, end - next);
        ByteBuffer bytes = ByteBuffer.allocate(count * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        file.read((next - run.vectors().from()) * Double.BYTES, bytes);
        bytes.flip().asDoubleBuffer().get(values, (int) (next - from), count);
      }
    }
  }
}
