package io.evenkeel.matrix.dense;

import static io.evenkeel.matrix.graph.StandardCosts.ATTEMPT_SECONDS;

import io.evenkeel.matrix.algorithm.ProductContext;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.ReadCost;
import io.evenkeel.matrix.graph.StandardCosts;
import io.evenkeel.matrix.result.Stripe.ProgressWeights;

/** Estimates the time of an attempt at A times one slab of B, on a standard worker. */
final class TiledCostModel {
  /**
   * The estimated cost of one attempt.
   *
   * @param fixedSeconds the part of {@code seconds} that fewer rows would not lessen
   * @param bytesRead with the gaps that are read through
   * @param setupSeconds what a worker's first attempt adds to {@code seconds}, if it keeps B
   * @param setupBytes what that adds to {@code bytesRead}
   * @param transferSeconds the part of {@code seconds} that goes on reading and writing files
   * @param fixedTransferSeconds the same part of {@code fixedSeconds}
   * @param setupTransferSeconds the same part of {@code setupSeconds}
   * @param weights those of an attempt that reads B
   */
  record AttemptCost(
      double seconds,
      double fixedSeconds,
      double bytesRead,
      double setupSeconds,
      double setupBytes,
      double transferSeconds,
      double fixedTransferSeconds,
      double setupTransferSeconds,
      ProgressWeights weights) {}

  /** BLAS loads and stores each entry of the tile, in every call. */
  private static final double UPDATE_SECONDS = 1e-10;

  private static final double PANEL_SECONDS = 1e-4;

  private final ReadCost readsOfA;
  private final ReadCost readsOfB;
  private final long columns;
  private final int entryBytes;
  private final int cores;
  private final double flopsPerSecond;
  private final double entryWriteSeconds;

  TiledCostModel(ProductContext context, DenseFactor a, DenseFactor b) {
    this.readsOfA = ReadCost.of(a);
    this.readsOfB = ReadCost.of(b);
    this.columns = b.columns();
    this.entryBytes = context.entryBytes();
    this.cores = context.shape().cores();
    this.flopsPerSecond = context.flopsPerSecond();
    this.entryWriteSeconds = StandardCosts.writeSeconds(context.result().directory(), entryBytes);
  }

  /** The cost of this many rows of C, over this much of the inner dimension. */
  AttemptCost attempt(long rows, long depth, Tiling tiling) {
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
    double readingB = panelReads * readsOfB.seconds(tiling.panelDepth(), tiling.panelColumns());
    // Nothing is multiplied, and no progress shows, while the first panel is read.
    double waiting = readingB / Math.max(1, panelReads);
    double loadingB = readingB + waiting + entriesOfB * StandardCosts.CHECK_SECONDS / cores;
    double bytesOfB = panelReads * readsOfB.bytes(tiling.panelDepth(), tiling.panelColumns());
    boolean keepsB = tiling.keepsPanels();
    double onDisk =
        keepsB
            ? entriesOfB
                * entryBytes
                * (double) tiling.panelsOnDisk()
                / (double) (tiling.panelsInMemory() + tiling.panelsOnDisk())
            : 0;
    double restoringB = StandardCosts.scratchReadSeconds(onDisk);
    double fixed =
        ATTEMPT_SECONDS
            + (keepsB ? restoringB : loadingB)
            + panelsDown * panelsAcross * PANEL_SECONDS
            + entriesOfB * StandardCosts.PACK_SECONDS / cores;
    double passes =
        entriesOfA
                * (panelsAcross * StandardCosts.PACK_SECONDS + tiles * StandardCosts.CHECK_SECONDS)
            + entriesOfC * (panelsDown * UPDATE_SECONDS + StandardCosts.CHECK_SECONDS);
    double multiplying = 2 * entriesOfC * (double) depth / flopsPerSecond + passes / cores;
    double spilling =
        tiles > 1 ? StandardCosts.spillSeconds(entriesOfC * entryBytes, tiles * (double) rows) : 0;
    double writing = entriesOfC * entryWriteSeconds;
    double seconds = fixed + readingA + multiplying + spilling + writing;
    double setup = keepsB ? loadingB + StandardCosts.scratchWriteSeconds(onDisk) - restoringB : 0;
    double first = setup + seconds;
    return new AttemptCost(
        seconds,
        fixed,
        chunkReads * readsOfA.bytes(rows, tiling.chunkDepth()) + (keepsB ? 0 : bytesOfB),
        setup,
        keepsB ? bytesOfB : 0,
        readingA + writing + (keepsB ? 0 : readingB),
        keepsB ? 0 : readingB,
        keepsB ? readingB : 0,
        new ProgressWeights(
            readingA / first, (keepsB ? setup : loadingB) / first, writing / first));
  }
}
