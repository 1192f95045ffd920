package io.evenkeel.appmaster.multiply;

import static io.evenkeel.appmaster.cost.StandardWorker.ATTEMPT_SECONDS;
import static io.evenkeel.appmaster.cost.StandardWorker.LOCAL_READ_BYTES_PER_SECOND;
import static io.evenkeel.appmaster.cost.StandardWorker.LOCAL_WRITE_BYTES_PER_SECOND;

import io.evenkeel.appmaster.cost.StandardWorker;
import io.evenkeel.common.files.RangeReader;
import io.evenkeel.common.job.MultiplyRequest;
import io.evenkeel.common.matrix.Operand;
import io.evenkeel.common.work.Tiling;
import io.evenkeel.common.work.TimeShares;
import java.net.URI;

/** Estimates the time of an attempt at one product on a standard worker. */
final class CostModel {
  /** BLAS copies each entry of its operands into its own order, in every call. */
  private static final double PACK_SECONDS = 5e-10;

  /** BLAS loads and stores each entry of the tile, in every call. */
  private static final double UPDATE_SECONDS = 1e-10;

  private static final double CHECK_SECONDS = 8e-10;
  private static final double PANEL_SECONDS = 1e-4;
  private static final double LOCAL_WRITE_CALL_SECONDS = 2e-6;

  /** The first use of memory makes the operating system find and clear it. */
  private static final double FIRST_TOUCH_SECONDS_PER_BYTE = 6e-10;

  private final Reads readsOfA;
  private final Reads readsOfB;
  private final long columns;
  private final int entryBytes;
  private final int cores;
  private final double flopsPerSecond;
  private final double entryWriteSeconds;
  private final double entryReadBackSeconds;

  CostModel(MultiplyRequest request, int cores) {
    this.readsOfA = Reads.of(request.left());
    this.readsOfB = Reads.of(request.right());
    this.columns = request.right().columns();
    this.entryBytes = request.type().bytes();
    this.cores = cores;
    this.flopsPerSecond = cores * StandardWorker.flopsPerCoreSecond(request.type());
    this.entryWriteSeconds = StandardWorker.writeSeconds(request.output().path(), entryBytes);
    this.entryReadBackSeconds = StandardWorker.readSeconds(request.output().path(), entryBytes);
  }

  /** The cost of this many rows of C, over this much of the inner dimension. */
  PieceCost piece(long rows, long depth, Tiling tiling) {
    double entriesOfA = (double) rows * (double) depth;
    double entriesOfB = (double) depth * (double) columns;
    double entriesOfC = (double) rows * (double) columns;
    double tiles = Math.ceil((double) columns / tiling.tileColumns());
    double chunks = (double) depth / tiling.chunkDepth();
    double chunkReads = chunks <= 1 ? chunks : chunks * tiles;
    double panelsDown =
        Math.ceil(chunks) * Math.ceil((double) tiling.chunkDepth() / tiling.panelDepth());
    double panelsAcross = tiles * Math.ceil((double) tiling.tileColumns() / tiling.panelColumns());
    double panelReads = entriesOfB / tiling.panelDepth() / tiling.panelColumns();

    double readingA = chunkReads * readsOfA.seconds(rows, tiling.chunkDepth());
    double fixed =
        ATTEMPT_SECONDS
            + panelReads * readsOfB.seconds(tiling.panelDepth(), tiling.panelColumns())
            + panelsDown * panelsAcross * PANEL_SECONDS
            + entriesOfB * (PACK_SECONDS + CHECK_SECONDS) / cores;
    double passes =
        entriesOfA * (panelsAcross * PACK_SECONDS + tiles * CHECK_SECONDS)
            + entriesOfC * (panelsDown * UPDATE_SECONDS + CHECK_SECONDS);
    double multiplying = 2 * entriesOfC * (double) depth / flopsPerSecond + passes / cores;
    double spilling =
        tiles <= 1
            ? 0
            : entriesOfC * entryBytes / LOCAL_WRITE_BYTES_PER_SECOND
                + entriesOfC * entryBytes / LOCAL_READ_BYTES_PER_SECOND
                + tiles * (double) rows * LOCAL_WRITE_CALL_SECONDS;
    double writing = entriesOfC * entryWriteSeconds;
    double seconds = fixed + readingA + multiplying + spilling + writing;
    return new PieceCost(
        seconds,
        fixed,
        chunkReads * readsOfA.bytes(rows, tiling.chunkDepth())
            + panelReads * readsOfB.bytes(tiling.panelDepth(), tiling.panelColumns()),
        new TimeShares(readingA / seconds, writing / seconds));
  }

  /** What a worker pays once for its buffers. */
  double firstTouchSeconds(long bufferBytes) {
    return (double) bufferBytes * FIRST_TOUCH_SECONDS_PER_BYTE;
  }

  /** The cost of one entry of a sum of partial products. */
  double sumEntrySeconds(int segments) {
    return segments * (entryReadBackSeconds + CHECK_SECONDS) + entryWriteSeconds;
  }

  /**
   * The reading of an operand's blocks, whose lines lie apart in the file unless they are whole.
   */
  private record Reads(Operand operand, int entryBytes, int cheapGapBytes, double byteSeconds) {
    static Reads of(Operand operand) {
      URI path = operand.matrix().path();
      return new Reads(
          operand,
          operand.matrix().type().bytes(),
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
}
