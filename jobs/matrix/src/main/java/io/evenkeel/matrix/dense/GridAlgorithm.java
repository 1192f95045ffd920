package io.evenkeel.matrix.dense;

import static io.evenkeel.matrix.algorithm.PartSizes.divideUp;
import static java.util.Objects.requireNonNull;

import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.StageSetup;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.Work;
import io.evenkeel.formats.io.PartedFile;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.algorithm.Algorithm;
import io.evenkeel.matrix.algorithm.AlgorithmCost;
import io.evenkeel.matrix.algorithm.EvenSplitCost;
import io.evenkeel.matrix.algorithm.ProductContext;
import io.evenkeel.matrix.dense.TiledCostModel.AttemptCost;
import io.evenkeel.matrix.dense.TilingSearch.Choice;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Scaling;
import io.evenkeel.matrix.result.DenseResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Dense factors, with C divided by a {@link Grid}. A task is a cell, and runs as a few stripes, one
 * after the other. Its worker keeps the slab of B between them, so the stripes that it has finished
 * stay, and those that it has not begun can go to a worker with the same slab at no loss.
 *
 * @param sizesByCells by the number of cells in a slab, of which there are at most two
 * @param copy that of B, if the layout has one
 */
record GridAlgorithm(GridLayout layout, Map<Integer, Choice> sizesByCells, PartedFile copy)
    implements Algorithm {
  /** HDFS's usual replication: so many readers of one block need not get in one another's way. */
  private static final int HOSTS_PER_BLOCK = 3;

  static GridAlgorithm plan(GridLayout layout) {
    Grid grid = layout.grid();
    PartedFile copy = layout.expectedCopy();
    Map<Integer, Choice> sizes = new TreeMap<>();
    // Rounding makes some slabs a column wider, and their sizes serve the others too.
    IntStream.range(0, grid.slabs())
        .boxed()
        .sorted(Comparator.comparingLong(slab -> -grid.columnsOf(slab).length()))
        .forEach(
            slab -> sizes.computeIfAbsent(grid.cellsIn(slab), cells -> search(layout, slab, copy)));
    return new GridAlgorithm(layout, sizes, copy);
  }

  private static Choice search(GridLayout layout, int slab, PartedFile copy) {
    return new TilingSearch(layout.context(), layout.a(), layout.slabOfB(slab, copy))
        .stripes(layout.grid().cellRows(slab), layout.cellsPerWorker());
  }

  PlanCost cost() {
    return Collections.max(
            sizesByCells.values(), Comparator.comparingDouble(sizes -> sizes.cost().score()))
        .cost()
        .plus(layout.passes());
  }

  @Override
  public AlgorithmCost estimate() {
    ProductContext context = layout.context();
    Grid grid = layout.grid();
    long attempts = 0;
    long stripeRows = 0;
    long bufferBytes = layout.passBufferBytes();
    double bytesRead = 0;
    for (int slab = 0; slab < grid.slabs(); slab++) {
      Choice sizes = sizesOf(slab);
      attempts += stripesIn(slab);
      stripeRows = Math.max(stripeRows, sizes.stripeRows());
      bufferBytes =
          Math.max(bufferBytes, sizes.tiling().bufferBytes(sizes.stripeRows(), context.type()));
      bytesRead += bytesReadIn(slab);
    }
    return new AlgorithmCost(
        describe(AlgorithmCost.stripes(attempts, stripeRows)),
        attempts,
        stripeRows,
        divideUp(grid.widestColumns(), sizesOf(grid.widestSlab()).tiling().tileColumns()),
        1,
        bufferBytes,
        bytesRead,
        layout.workingBytes(),
        2 * (double) context.rows() * (double) context.columns() * (double) context.inner(),
        cost().seconds());
  }

  @Override
  public int gridColumns() {
    return layout.grid().slabs();
  }

  @Override
  public Optional<Task> copyTask() {
    return layout.copyTask();
  }

  @Override
  public Algorithm withCopy(PartedFile made) {
    return new GridAlgorithm(layout, sizesByCells, made);
  }

  @Override
  public List<Task> tasks(Scaling scaling) {
    Grid grid = layout.grid();
    List<Task> tasks = new ArrayList<>();
    for (int slab = 0; slab < grid.slabs(); slab++) {
      long stripeRows = sizesOf(slab).stripeRows();
      AttemptCost cost = attemptIn(slab, stripeRows);
      double rowSeconds = (cost.seconds() - cost.fixedSeconds()) / (double) stripeRows;
      EvenSplitCost stripes =
          new EvenSplitCost(grid.rows(), stripeRows, cost.fixedSeconds(), rowSeconds);
      StageSetup setup = new StageSetup("slab-" + slab, cost.setupSeconds());
      Work work = new StripeWork(product(slab, scaling, cost));
      if (grid.slabs() == 1) {
        // Every worker needs the same, so the policy may cut the rows wherever it likes.
        Task all = stripes.task("multiply", "multiply", work);
        return List.of(new Task(all.stage().withSetup(setup), all.range()));
      }
      for (int cell = 0; cell < grid.cellsIn(slab); cell++) {
        String name = String.format(Locale.ROOT, "multiply-cell-%04d", tasks.size());
        Stage stage = stripes.task(name, "multiply", work).stage().withSetup(setup);
        tasks.add(new Task(stage, grid.rowsOf(slab, cell)));
      }
    }
    return tasks;
  }

  @Override
  public Optional<Task> combine(PartedFile parts) {
    return layout.joinTask(parts);
  }

  private Choice sizesOf(int slab) {
    return requireNonNull(sizesByCells.get(layout.grid().cellsIn(slab)));
  }

  private long stripesIn(int slab) {
    Grid grid = layout.grid();
    long stripeRows = sizesOf(slab).stripeRows();
    return grid.slabs() == 1
        ? divideUp(grid.rows(), stripeRows)
        : grid.cellsIn(slab) * divideUp(grid.cellRows(slab), stripeRows);
  }

  private double bytesReadIn(int slab) {
    long rows = layout.grid().rows();
    long stripes = Math.min(rows, stripesIn(slab));
    long taller = rows % stripes;
    AttemptCost shorter = attemptIn(slab, rows / stripes);
    return (double) (stripes - taller) * shorter.bytesRead()
        + (double) taller * attemptIn(slab, rows / stripes + 1).bytesRead()
        + (double) Math.min(stripes, layout.grid().cellsIn(slab)) * shorter.setupBytes();
  }

  private AttemptCost attemptIn(int slab, long rows) {
    return new TiledCostModel(layout.context(), layout.a(), layout.slabOfB(slab, copy))
        .attempt(rows, layout.b().rows(), sizesOf(slab).tiling());
  }

  private TiledProduct product(int slab, Scaling scaling, AttemptCost cost) {
    Grid grid = layout.grid();
    DenseFactor b = layout.slabOfB(slab, copy);
    DenseResult result = layout.context().denseResult();
    if (grid.slabs() > 1) {
      result =
          new DenseResult(
              result.directory(),
              OutputFormat.binary(result.type()),
              Shape.of(grid.rows(), b.columns()),
              result.cosines());
    }
    boolean staggered =
        layout.context().workers() > HOSTS_PER_BLOCK && !FileSystems.isLocal(b.file().path());
    return new TiledProduct(
        layout.a(),
        b,
        grid.columnsOf(slab).from(),
        grid.columns(),
        scaling,
        sizesOf(slab).tiling().withStagger(staggered),
        cost.weights(),
        result);
  }

  private String describe(String stripes) {
    int slabs = layout.grid().slabs();
    if (slabs == 1) {
      return stripes + whereKept("B");
    }
    return "%sa grid of %s in %s of columns, as %s%s, then a pass that joins the slabs"
        .formatted(
            layout.copiesB() ? "a pass that copies B into slabs, then " : "",
            Quantities.count(layout.grid().cells(), "cell"),
            Quantities.count(slabs, "slab"),
            stripes,
            whereKept("a slab of B"));
  }

  private String whereKept(String what) {
    Tiling tiling = sizesOf(layout.grid().widestSlab()).tiling();
    if (tiling.panelsOnDisk() > 0) {
      long bytes = tiling.panelsOnDisk() * tiling.panelBytes(layout.context().type());
      return ", with %s kept by each worker, %s of it on its disk"
          .formatted(what, Quantities.bytes(bytes));
    }
    return tiling.keepsPanels() ? ", with " + what + " kept in memory" : "";
  }
}
