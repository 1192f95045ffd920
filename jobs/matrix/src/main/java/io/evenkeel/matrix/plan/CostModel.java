package io.evenkeel.matrix.plan;

import static io.evenkeel.matrix.graph.StandardWorker.ATTEMPT_SECONDS;
import static io.evenkeel.matrix.graph.StandardWorker.LOCAL_READ_BYTES_PER_SECOND;
import static io.evenkeel.matrix.graph.StandardWorker.LOCAL_WRITE_BYTES_PER_SECOND;

import io.evenkeel.matrix.factor.Operand;
import io.evenkeel.matrix.graph.StandardWorker;
import io.evenkeel.matrix.work.Tiling;
import io.evenkeel.matrix.work.TimeShares;

/** Estimates the time of an attempt at one product on a standard worker. */
final class CostModel {
  /** BLAS copies each entry of its operands into its own order, in every call. */
  static final double PACK_SECONDS = 5e-10;

  /** BLAS loads and stores each entry of the tile, in every call. */
  private static final double UPDATE_SECONDS = 1e-10;

  static final double CHECK_SECONDS = 8e-10;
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
  private final boolean spills;
  private final double rowOutputSeconds;
  private final double entryWriteSeconds;
  private final double entryReadBackSeconds;

  CostModel(Problem problem, Operand a, Operand b) {
    this.readsOfA = Reads.of(a);
    this.readsOfB = Reads.of(b);
    this.columns = b.columns();
    this.entryBytes = problem.entryBytes();
    this.cores = problem.shape().cores();
    this.flopsPerSecond = problem.flopsPerSecond();
    this.spills = problem.isDense();
    this.rowOutputSeconds = problem.rowOutputSeconds();
    this.entryWriteSeconds = StandardWorker.writeSeconds(problem.result().directory(), entryBytes);
    this.entryReadBackSeconds =
        StandardWorker.readSeconds(problem.result().directory(), entryBytes);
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
        spills && tiles > 1 ? spillSeconds(entriesOfC * entryBytes, tiles * (double) rows) : 0;
    double writing = (double) rows * rowOutputSeconds;
    double seconds = fixed + readingA + multiplying + spilling + writing;
    return new PieceCost(
        seconds,
        fixed,
        chunkReads * readsOfA.bytes(rows, tiling.chunkDepth())
            + panelReads * readsOfB.bytes(tiling.panelDepth(), tiling.panelColumns()),
        new TimeShares(readingA / seconds, writing / seconds));
  }

  /** Passing bytes through the local disk, in so many writes. */
  static double spillSeconds(double bytes, double writes) {
    return bytes / LOCAL_WRITE_BYTES_PER_SECOND
        + bytes / LOCAL_READ_BYTES_PER_SECOND
        + writes * LOCAL_WRITE_CALL_SECONDS;
  }

  /** What a worker pays once for its buffers. */
  static double firstTouchSeconds(long bufferBytes) {
    return (double) bufferBytes * FIRST_TOUCH_SECONDS_PER_BYTE;
  }

  /** The cost of one entry of a sum of partial products. */
  double sumEntrySeconds(int segments) {
    return segments * (entryReadBackSeconds + CHECK_SECONDS) + entryWriteSeconds;
  }
}
