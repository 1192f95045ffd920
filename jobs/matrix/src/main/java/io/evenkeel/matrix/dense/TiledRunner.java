package io.evenkeel.matrix.dense;

import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.matrix.factor.FactorReader;
import io.evenkeel.matrix.factor.UnchangedInputs;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.TaskContext;
import io.evenkeel.matrix.result.Stripe;
import io.evenkeel.matrix.result.TileSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at {@link StripeWork} or {@link PartialProductWork}: computes and checks its tiles.
 */
public final class TiledRunner {
  public static final TaskType<StripeWork> STRIPE_TASK_TYPE =
      new TaskType<>("stripe", StripeWork.class, TiledRunner::runStripe);
  public static final TaskType<PartialProductWork> SEGMENT_TASK_TYPE =
      new TaskType<>("segment", PartialProductWork.class, TiledRunner::runSegment);

  private static final int CLEARING_BYTES = 16 << 20;

  /** A is read in bands of this size, between which an attempt drops the rows that it has lost. */
  private static final int BAND_BYTES = 8 << 20;

  /** Calls of the kernel are short enough for an attempt to report, shrink or stop between them. */
  private static final double CALL_SECONDS = 0.5;

  /**
   * Nor is a call smaller than this, or a worker that is short of a core would also pack more
   * often.
   */
  private static final double MIN_CALL_TERMS = 2e9;

  /** Each call packs the whole panel, which takes this many rows to be worth it. */
  private static final int MIN_CALL_ROWS = 32;

  /** Its multiples are spread evenly between whole numbers, and fall on no simple fraction. */
  private static final double GOLDEN_RATIO = 1.618033988749895;

  private final TaskContext context;
  private final TiledProduct product;
  private final Stripe stripe;
  private final ByteBuffer tileMemory;
  private final ByteBuffer chunkMemory;
  private final FreivaldsCheck check;

  /** Whether an earlier attempt left B here. If not, this one fills {@link #kept} as it reads. */
  private final boolean hasB;

  private final KeptPanels kept;
  private int chunksChecked;
  private double termsPerCall = MIN_CALL_TERMS;
  private double chunkColumnsRead;
  private double panelEntriesDone;

  /** {@code left} is what the worker's last attempt kept, and is closed unless it is of use. */
  private TiledRunner(
      TaskContext context, TiledProduct product, Stripe stripe, @Nullable KeptPanels left)
      throws IOException {
    this.context = context;
    this.product = product;
    this.stripe = stripe;
    Tiling tiling = product.tiling();
    int rows = stripe.rows();
    LongStream varying =
        LongStream.of(
            tiling.tileBytes(rows, product.type()), tiling.chunkBytes(rows, product.type()));
    long[] sizes = LongStream.concat(PanelCache.bufferSizes(product), varying).toArray();
    int panels = sizes.length - 2;
    List<ByteBuffer> memory = context.reserve(sizes);
    this.tileMemory = memory.get(panels);
    this.chunkMemory = memory.get(panels + 1);
    if (left != null && left.product().equals(product) && left.cache().isIn(memory)) {
      this.hasB = true;
      this.kept = left;
    } else {
      if (left != null) {
        left.close();
      }
      PanelCache cache = PanelCache.open(product, memory.subList(0, panels), context.scratch());
      this.hasB = false;
      this.kept = new KeptPanels(product, cache, startInB(), stripe.attemptId(), new ArrayList<>());
    }
    this.check =
        new FreivaldsCheck(
            context.threads(), rows, tiling.chunkDepth(), tiling.tileColumns(), kept.checkSeed());
  }

  private static TaskResult runStripe(StripeWork work, RunningAttempt attempt, WorkerContext worker)
      throws IOException {
    TiledProduct product = work.product();
    Stripe stripe = Stripe.ofRange(attempt, product.weights());
    return run(worker, product, stripe, 0, product.inner());
  }

  private static TaskResult runSegment(
      PartialProductWork work, RunningAttempt attempt, WorkerContext worker) throws IOException {
    Range segment = attempt.seal();
    TiledProduct product = work.product();
    Stripe stripe = Stripe.ofAllRows(attempt, product.weights(), product.rows());
    return run(worker, product, stripe, work.start(segment.from()), work.start(segment.to()));
  }

  /** Only a successful attempt leaves B behind, so the retry of one that failed reads it afresh. */
  private static TaskResult run(
      WorkerContext worker, TiledProduct product, Stripe stripe, long innerFrom, long innerTo)
      throws IOException {
    TaskContext context = TaskContext.of(worker);
    KeptPanels toClose = context.buffers().take(KeptPanels.class).orElse(null);
    try {
      TiledRunner runner = new TiledRunner(context, product, stripe, toClose);
      toClose = runner.kept;
      TaskResult result = runner.writePart(innerFrom, innerTo);
      if (product.tiling().keepsPanels()) {
        context.buffers().leave(runner.kept);
        toClose = null;
      }
      return result;
    } finally {
      if (toClose != null) {
        toClose.close();
      }
    }
  }

  private TaskResult writePart(long innerFrom, long innerTo) throws IOException {
    try (TileSink sink = product.result().openSink(context, product.columns(), stripe)) {
      return sink.finish(
          UnchangedInputs.around(
              context.fileSystems(),
              List.of(product.a(), product.b()),
              () -> compute(innerFrom, innerTo, sink)));
    }
  }

  /** Gives the sink the product over a range of the inner dimension, and returns the bytes read. */
  private long compute(long innerFrom, long innerTo, TileSink sink) throws IOException {
    if (innerFrom == innerTo) {
      computeZeros(sink);
      return 0;
    }
    try (FactorReader a = FactorReader.ofA(context.fileSystems(), product.a(), product.scaling());
        FactorReader b =
            FactorReader.ofSlabOfB(
                context.fileSystems(), product.b(), product.firstColumn(), product.scaling());
        PanelPrefetcher panels =
            new PanelPrefetcher(product, b, kept.cache(), context.readAhead())) {
      computeTiles(new Range(innerFrom, innerTo), a, panels, sink);
      return a.bytesRead() + b.bytesRead();
    }
  }

  private void computeTiles(
      Range inner, FactorReader readerOfA, PanelPrefetcher panels, TileSink sink)
      throws IOException {
    stripe.enter(Phase.READING);
    PanelOrder order = new PanelOrder(product.tiling(), inner, product.columns(), kept.start());
    if (!hasB) {
      stripe.trackReadOfB(() -> panels.entriesFetched() / entriesOfB(inner));
    }
    PanelPosition position = order.first();
    panels.request(position);
    Block tile = startTile(position.tile().length());
    Block chunk = readChunk(position, inner, readerOfA);
    while (true) {
      Block panel = panels.take(stripe::awaitInput);
      PanelPosition next = order.next(position);
      if (next != null) {
        panels.request(next);
      }
      stripe.enter(Phase.COMPUTING);
      if (!hasB) {
        check.addPanel(position, panel);
      }
      multiply(position, inner, chunk, panel, tile);
      boolean endsTile = next == null || !next.tile().equals(position.tile());
      if (next == null || endsTile || !next.chunk().equals(position.chunk())) {
        addToCheck(wanted(chunk));
      }
      if (next == null || endsTile) {
        sink.accept(position.tile().from(), checked(wanted(tile), inner));
        if (next == null) {
          return;
        }
        tile = startTile(next.tile().length());
      }
      if (!next.chunk().equals(position.chunk())) {
        chunk = readChunk(next, inner, readerOfA);
      }
      position = next;
    }
  }

  /** Gives the sink the product over an empty inner dimension. */
  private void computeZeros(TileSink sink) throws IOException {
    int width = product.tiling().tileColumns();
    for (long column = 0; column < product.columns(); column += width) {
      sink.accept(column, startTile(Math.min(width, product.columns() - column)));
    }
  }

  private Block startTile(long width) {
    Block tile = Block.packed(tileMemory, product.type(), stripe.rows(), (int) width, true);
    int bytes = tile.rows() * tile.columns() * product.type().bytes();
    byte[] zeros = new byte[Math.min(bytes, 1 << 16)];
    for (int offset = 0; offset < bytes; offset += zeros.length) {
      tile.data().put(offset, zeros, 0, Math.min(zeros.length, bytes - offset));
      if (offset % CLEARING_BYTES == 0) {
        stripe.report();
      }
    }
    check.startTile();
    return tile;
  }

  private Block readChunk(PanelPosition position, Range inner, FactorReader reader)
      throws IOException {
    stripe.enter(Phase.READING);
    int depth = (int) position.chunk().length();
    Block chunk =
        Block.packed(chunkMemory, product.type(), stripe.rows(), depth, product.a().rowMajor());
    // A chunk that is the whole inner range serves every tile.
    double passes =
        position.chunk().equals(inner)
            ? 1
            : Math.ceil((double) product.columns() / product.tiling().tileColumns());
    double total = passes * (double) inner.length();
    int first = (int) (startInA() * chunk.lines());
    int band = Math.max(1, BAND_BYTES / product.type().bytes() / chunk.lineLength());
    for (int done = 0; done < chunk.lines(); ) {
      int from = (first + done) % chunk.lines();
      int lines = Math.min(band, chunk.lines() - Math.max(from, done));
      readLines(reader, position, chunk, from, from + lines, total);
      done += lines;
    }
    return chunk;
  }

  /**
   * Reads some of a chunk's stored lines, but no row that has gone to another worker meanwhile.
   *
   * @param total how many columns of A the attempt reads in all
   */
  private void readLines(
      FactorReader reader, PanelPosition position, Block chunk, int from, int to, double total)
      throws IOException {
    double columns = (double) chunk.columns() * (to - from) / chunk.lines();
    int end = chunk.rowMajor() ? Math.min(to, stripe.rows()) : to;
    if (from < end) {
      reader.read(
          stripe.firstRow() + (chunk.rowMajor() ? from : 0),
          position.chunk().from() + (chunk.rowMajor() ? 0 : from),
          chunk.rowMajor() ? chunk.rows(from, end) : chunk.columns(from, end),
          done -> stripe.readOfA((chunkColumnsRead + done * columns) / total));
    }
    chunkColumnsRead += columns;
  }

  /** The workers that read the same rows of A differ in their slabs. */
  private double startInA() {
    return product.tiling().staggered()
        ? (double) product.firstColumn() / (double) product.allColumns()
        : 0;
  }

  /** Those that read the same slab differ in their rows. All slabs share B's blocks. */
  private double startInB() {
    double down = (double) stripe.firstRow() / (double) product.rows();
    return product.tiling().staggered() ? (down + GOLDEN_RATIO * startInA()) % 1 : 0;
  }

  private void multiply(PanelPosition position, Range inner, Block chunk, Block panel, Block tile) {
    Block a = chunk.columns(position.depthOffset(), position.depthOffset() + panel.rows());
    Block c = tile.columns(position.widthOffset(), position.widthOffset() + panel.columns());
    double entries = (double) panel.rows() * panel.columns();
    int done = 0;
    for (c = wanted(c); done < c.rows(); c = wanted(c)) {
      done += multiplyAddSome(a, panel, c, done);
      stripe.multiplied((panelEntriesDone + entries * done / c.rows()) / entriesOfB(inner));
    }
    panelEntriesDone += entries;
  }

  private double entriesOfB(Range inner) {
    return (double) inner.length() * (double) product.columns();
  }

  /** Adds a·b to as many rows of c as one call should, from this row on, and returns how many. */
  private int multiplyAddSome(Block a, Block b, Block c, int from) {
    int remaining = c.rows() - from;
    double termsPerRow = (double) b.rows() * b.columns();
    double calls = Math.ceil(remaining / Math.max(MIN_CALL_ROWS, termsPerCall / termsPerRow));
    int rows = (int) Math.ceil(remaining / calls);
    long start = System.nanoTime();
    context
        .threads()
        .multiplyAdd(context.kernel(), a.rows(from, from + rows), b, c.rows(from, from + rows));
    double seconds = Math.max(1, System.nanoTime() - start) / 1e9;
    termsPerCall = Math.max(MIN_CALL_TERMS, rows * termsPerRow / seconds * CALL_SECONDS);
    return rows;
  }

  private void addToCheck(Block chunk) {
    if (hasB) {
      check.addChunk(chunk, kept.panelSums().get(chunksChecked++));
      return;
    }
    if (product.tiling().keepsPanels()) {
      kept.panelSums().add(check.panelSum());
    }
    check.addChunk(chunk);
  }

  private Block checked(Block tile, Range inner) throws IOException {
    FreivaldsCheck.require(
        check.wrongRow(tile, inner.length()), stripe.firstRow(), context.kernel());
    return tile;
  }

  /** Drops the rows that have gone to another worker. */
  private Block wanted(Block block) {
    return block.rows(0, stripe.rows());
  }
}
