package io.evenkeel.matrix.sparse;

import static io.evenkeel.matrix.graph.StandardCosts.ATTEMPT_SECONDS;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.Work;
import io.evenkeel.formats.matrix.RowWeight;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.matrix.algorithm.Algorithm;
import io.evenkeel.matrix.algorithm.AlgorithmCost;
import io.evenkeel.matrix.algorithm.EvenSplitCost;
import io.evenkeel.matrix.algorithm.PartSizes;
import io.evenkeel.matrix.algorithm.ProductContext;
import io.evenkeel.matrix.algorithm.ProductSpec;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.factor.ReadCost;
import io.evenkeel.matrix.factor.Scaling;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.graph.StandardCosts;
import io.evenkeel.matrix.kernel.BufferPool;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Chooses the sizes of a product with a sparse factor. A sparse factor is streamed past what is
 * held of the other one, so no row of it need fit in memory.
 */
public final class SparsePlanner {
  /** Taking one entry from a sparse file's bytes. */
  private static final double DECODE_SECONDS = 3e-9;

  /** Reaching a place in memory that an entry points to. */
  private static final double JUMP_SECONDS = 1e-8;

  private static final double DENSE_TERM_SECONDS = 6e-10;

  /** A term of two sparse factors, and its share of writing the sum. */
  private static final double SPARSE_TERM_SECONDS = 2e-8;

  /** The same, in a block too wide for a {@link BitmapAccumulator}. */
  private static final double SORTED_TERM_SECONDS = 6e-8;

  private static final long MAX_LIST_BYTES = 1 << 28;

  /** How many times its fixed cost a stripe that memory limits should work for. */
  private static final double MIN_WORK_PER_FIXED_COST = 4;

  private final ProductContext context;
  private final int listBytes;
  private final long budget;
  private final int entryBytes;
  private final int threads;
  private final long inner;
  private final long columns;

  /** Threads keep a few numbers on the heap for each column, unless they sort their terms. */
  private final long widest;

  /** A dense result has every row and column, and so have the norms that cosines divide by. */
  private final boolean skipsEmpty;

  private SparsePlanner(ProductContext context) {
    this.context = context;
    this.listBytes = listBytes(context);
    this.budget = context.shape().bufferBytes() - listBytes;
    this.entryBytes = context.entryBytes();
    this.threads = Math.min(context.shape().cores(), SparseWork.MAX_THREADS);
    this.inner = context.inner();
    this.columns = context.columns();
    this.widest = BitmapAccumulator.MAX_COLUMNS / threads;
    this.skipsEmpty = !context.isDense() && !context.spec().cosine();
  }

  /**
   * The fastest of the choices that fit.
   *
   * @throws BadInputException if none does
   */
  public static Algorithm plan(ProductContext context) {
    SparsePlanner planner = new SparsePlanner(context);
    List<SparseAlgorithm> candidates = new ArrayList<>();
    for (long width : planner.widths()) {
      for (double share : new double[] {0.9, 0.75, 0.5, 0.25, 0.05}) {
        planner
            .candidate(width, (long) (share * (double) planner.budget))
            .ifPresent(candidates::add);
      }
    }
    return candidates.stream()
        .min(Comparator.comparingDouble(algorithm -> algorithm.estimate().seconds()))
        .orElseThrow(
            () ->
                new BadInputException(
                    "A product of sparse matrices with an inner dimension of %s does not fit in workers of %s. Raise --worker-memory: it needs up to 26 bytes for each row of B that has entries, and those must number under 170 million."
                        .formatted(
                            Quantities.number(context.inner()),
                            Quantities.bytes(context.shape().memoryBytes()))));
  }

  /** A share of the buffers, but no more than the entries of the result could fill. */
  private static int listBytes(ProductContext context) {
    if (context.isDense()) {
      return 0;
    }
    double most =
        (double)
                (context.spec().left() instanceof SparseFactor a
                    ? a.matrix().filledRows()
                    : context.rows())
            * (double)
                (context.spec().right() instanceof SparseFactor b
                    ? Math.min(b.columns(), b.matrix().entries())
                    : context.columns())
            * ColumnBlock.ENTRY_BYTES;
    return (int)
        Math.min(most, (double) Math.min(MAX_LIST_BYTES, context.shape().bufferBytes() / 8));
  }

  private List<Long> widths() {
    List<Long> widths = new ArrayList<>(PartSizes.evenParts(columns, widest));
    ProductSpec spec = context.spec();
    if (skipsEmpty
        && columns > widest
        && spec.left() instanceof SparseFactor
        && spec.right() instanceof SparseFactor) {
      widths.add(columns);
    }
    return widths;
  }

  /** A choice of sizes in which about {@code heldBytes} hold a part of a factor. */
  private Optional<SparseAlgorithm> candidate(long width, long heldBytes) {
    Factor left = context.spec().left();
    Factor right = context.spec().right();
    if (!(left instanceof SparseFactor a)) {
      return denseBySparse((DenseFactor) left, ((SparseFactor) right).matrix(), width, heldBytes);
    }
    return right instanceof SparseFactor b
        ? sparseBySparse(a.matrix(), b.matrix(), width, heldBytes)
        : sparseByDense(a.matrix(), (DenseFactor) right, width, heldBytes);
  }

  /** Holds a tile of C and a panel of B, and reads its rows of A once for each panel. */
  private Optional<SparseAlgorithm> sparseByDense(
      SparseMatrix a, DenseFactor b, long width, long heldBytes) {
    long room = Math.min(heldBytes, BufferPool.MAX_BUFFER_BYTES) / entryBytes / width;
    if (room == 0) {
      return Optional.empty();
    }
    long depth = PartSizes.evenPart(Math.max(1, inner), room);
    long panelBytes = depth * width * entryBytes;
    double panels =
        (double) PartSizes.divideUp(inner, depth) * (double) PartSizes.divideUp(columns, width);
    Costs costs =
        new Costs(
            panels * ReadCost.of(b).seconds(depth, width),
            panels * ReadCost.of(b).bytes(depth, width),
            panels,
            ((double) PartSizes.divideUp(columns, width) * JUMP_SECONDS
                    + (double) columns * DENSE_TERM_SECONDS)
                / threads,
            context.rowOutputSeconds() + tileRowSeconds(width),
            2 * (double) a.entries() * (double) columns);
    return byWeight(
        a, width, depth, panelBytes, width * entryBytes, PartSizes.divideUp(columns, width), costs);
  }

  /** Holds a block of B's columns, and reads its rows of A once for each block. */
  private Optional<SparseAlgorithm> sparseBySparse(
      SparseMatrix a, SparseMatrix b, long width, long heldBytes) {
    long room = ColumnBlock.capacityWithin(inner, heldBytes);
    long held = Math.max(1, Math.min(room, b.entries()));
    // A block is at least one column, which may have an entry in every row that has any.
    if (room < Math.max(1, b.filledRows())) {
      return Optional.empty();
    }
    long blocks =
        Math.max(
            PartSizes.divideUp(columns, width),
            b.entries() <= held ? 1 : PartSizes.divideUp(b.entries() * 5 / 4, held));
    double termsPerEntry = (double) b.entries() / (double) Math.max(1, b.filledRows());
    double termSeconds = width > widest ? SORTED_TERM_SECONDS : SPARSE_TERM_SECONDS;
    Costs costs =
        new Costs(
            (double) blocks * scanSeconds(b),
            (double) blocks * (double) b.bytes(),
            (double) blocks,
            ((double) blocks * JUMP_SECONDS + termsPerEntry * termSeconds) / threads,
            context.isDense()
                ? context.rowOutputSeconds() + tileRowSeconds(width)
                : (double) blocks * 4 * JUMP_SECONDS,
            2 * (double) a.entries() * termsPerEntry);
    long tileRowBytes = context.isDense() ? width * entryBytes : 0;
    return byWeight(
        a,
        width,
        held,
        ColumnBlock.indexBytes(inner, held) + held * ColumnBlock.ENTRY_BYTES,
        tileRowBytes,
        blocks,
        costs);
  }

  /** Holds a tile of C in both orders and a chunk of A, and reads B once for each tile. */
  private Optional<SparseAlgorithm> denseBySparse(
      DenseFactor a, SparseMatrix b, long width, long heldBytes) {
    long tileRowBytes = width * entryBytes;
    long tallest =
        Math.min(
            PartSizes.divideUp(a.rows(), context.workers()),
            context.rowsWithin(budget - heldBytes, tileRowBytes, tileRowBytes));
    long room =
        Math.min(heldBytes, BufferPool.MAX_BUFFER_BYTES) / entryBytes / Math.max(1, tallest);
    if (tallest == 0 || room == 0) {
      return Optional.empty();
    }
    long depth = PartSizes.evenPart(Math.max(1, inner), room);
    long tiles = PartSizes.divideUp(columns, width);
    double chunks = (double) (PartSizes.divideUp(inner, depth) * tiles);
    double rowSeconds =
        chunks * ReadCost.of(a).seconds(tallest, depth) / (double) tallest
            + (double) b.entries() * DENSE_TERM_SECONDS / threads
            + 2 * tileRowSeconds(width)
            + context.rowOutputSeconds();
    EvenSplitCost stripes =
        EvenSplitCost.cut(
            a.rows(),
            tallest,
            ATTEMPT_SECONDS + (double) tiles * scanSeconds(b),
            rowSeconds,
            context.workers());
    long rows = stripes.largest();
    long bufferBytes = listBytes + rows * (2 * tileRowBytes + depth * entryBytes);
    AlgorithmCost estimate =
        new AlgorithmCost(
            AlgorithmCost.stripes(stripes.count(), rows),
            stripes.count(),
            rows,
            tiles,
            1,
            bufferBytes,
            (double) stripes.count()
                * (chunks * ReadCost.of(a).bytes(rows, depth)
                    + (double) tiles * (double) b.bytes()),
            0,
            2 * (double) a.rows() * (double) b.entries(),
            stripes.seconds(context.workers()) + StandardCosts.firstTouchSeconds(bufferBytes));
    return Optional.of(
        new SparseAlgorithm(
            context,
            new RowWeight(1, true),
            (int) width,
            (int) depth,
            listBytes,
            stripes,
            estimate));
  }

  /** A product with a sparse factor, in stripes of rows, with the sizes of {@link SparseWork}. */
  private record SparseAlgorithm(
      ProductContext context,
      RowWeight rowWeight,
      int width,
      int held,
      int listBytes,
      EvenSplitCost stripes,
      AlgorithmCost estimate)
      implements Algorithm {
    @Override
    public List<Task> tasks(Scaling scaling) {
      ProductSpec spec = context.spec();
      Work work =
          new SparseWork(
              spec.left(),
              spec.right(),
              scaling,
              rowWeight,
              width,
              held,
              listBytes,
              context.result());
      return List.of(stripes.task("multiply", "multiply", work));
    }
  }

  /**
   * What a stripe of a sparse A costs.
   *
   * @param secondsOfB to read it, for each stripe
   * @param passes how often the stripe is read
   * @param entrySeconds the arithmetic for one entry of A
   */
  private record Costs(
      double secondsOfB,
      double bytesOfB,
      double passes,
      double entrySeconds,
      double rowSeconds,
      double flops) {}

  /** Cuts a sparse A into stripes of equal work. */
  private Optional<SparseAlgorithm> byWeight(
      SparseMatrix a,
      long width,
      long held,
      long heldBytes,
      long tileRowBytes,
      long blocks,
      Costs costs) {
    long tallest = context.rowsWithin(budget - heldBytes, tileRowBytes);
    if (tallest == 0) {
      return Optional.empty();
    }
    double readSeconds =
        StandardCosts.readSeconds(a.directory(), ColumnBlock.ENTRY_BYTES) + DECODE_SECONDS;
    double entrySeconds =
        costs.entrySeconds() + Math.max(1, costs.passes()) * readSeconds / threads;
    double fixed = ATTEMPT_SECONDS + costs.secondsOfB();

    // A stripe's units must bound its rows, which might all be empty. Where that would keep
    // stripes too short to be worth reading B, a row weighs more, up to as much as its entries.
    double amortizing = MIN_WORK_PER_FIXED_COST * fixed / entrySeconds / (double) tallest;
    long computedRows = skipsEmpty ? a.filledRows() : a.rows();
    double average = (double) a.entries() / (double) computedRows;
    double ownWeight = (costs.rowSeconds() + costs.passes() * DECODE_SECONDS) / entrySeconds;
    boolean allFit = tallest >= computedRows;
    long rowWeight =
        Math.max(
            1, Math.round(allFit ? ownWeight : Math.max(ownWeight, Math.min(average, amortizing))));
    RowWeight perRow = new RowWeight(rowWeight, !skipsEmpty);
    long units = a.weight(perRow);
    double unitSeconds =
        entrySeconds * ((double) a.entries() + (double) computedRows * ownWeight) / (double) units;
    EvenSplitCost stripes =
        EvenSplitCost.cut(
            units, allFit ? units : tallest * rowWeight, fixed, unitSeconds, context.workers());

    long rows = Math.min(computedRows, PartSizes.divideUp(stripes.largest(), rowWeight));

    AlgorithmCost estimate =
        new AlgorithmCost(
            "%s of about %s of A each"
                .formatted(
                    Quantities.count(stripes.count(), "stripe"),
                    Quantities.count(PartSizes.divideUp(a.entries(), stripes.count()), "nonzero")),
            stripes.count(),
            rows,
            blocks,
            1,
            listBytes + heldBytes + rows * tileRowBytes,
            (double) stripes.count() * costs.bytesOfB() + costs.passes() * (double) a.bytes(),
            0,
            costs.flops(),
            stripes.seconds(context.workers())
                + StandardCosts.firstTouchSeconds(
                    heldBytes + computedRows / stripes.count() * tileRowBytes));
    return Optional.of(
        new SparseAlgorithm(
            context, perRow, (int) width, (int) held, listBytes, stripes, estimate));
  }

  /**
   * Clearing a row of every tile and, if the tiles are narrow, passing it through the local disk.
   */
  private double tileRowSeconds(long width) {
    double clearing =
        (double) columns * DENSE_TERM_SECONDS
            + StandardCosts.firstTouchSeconds(columns * entryBytes);
    return context.isDense() && width < columns
        ? clearing
            + StandardCosts.spillSeconds(
                (double) columns * entryBytes, (double) PartSizes.divideUp(columns, width))
        : clearing;
  }

  private static double scanSeconds(SparseMatrix matrix) {
    return StandardCosts.readSeconds(matrix.directory(), (double) matrix.bytes())
        + (double) (matrix.entries() + matrix.filledRows()) * DECODE_SECONDS;
  }
}
