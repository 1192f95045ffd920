package io.evenkeel.matrix.multiply;

import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.work.Product;
import java.io.IOException;

/** Computes and checks one attempt's tiles. */
final class StripeProduct {
  private static final int CLEARING_BYTES = 16 << 20;

  private final Product product;
  private final Stripe stripe;
  private final Workspace.Buffers buffers;
  private final PacedKernel kernel;
  private final Freivalds check;
  private double chunkColumnsRead;
  private double panelEntriesDone;

  StripeProduct(
      Product product,
      Stripe stripe,
      Workspace.Buffers buffers,
      PacedKernel kernel,
      Freivalds check) {
    this.product = product;
    this.stripe = stripe;
    this.buffers = buffers;
    this.kernel = kernel;
    this.check = check;
  }

  /** Gives the sink the product over this range of the inner dimension. */
  void compute(Range inner, OperandReader readerOfA, PanelFeed panels, TileSink sink)
      throws IOException {
    stripe.enter(Phase.READING);
    Step step = Step.first(product, inner);
    panels.request(step);
    Block tile = startTile(step.tile().length());
    Block chunk = readChunk(step, inner, readerOfA);
    while (true) {
      Block panel = panels.take(stripe::awaitInput);
      Step next = step.next(product, inner);
      if (next != null) {
        panels.request(next);
      }
      stripe.enter(Phase.COMPUTING);
      check.addPanel(step, panel);
      multiply(step, inner, chunk, panel, tile);
      if (step.endsChunk()) {
        check.addChunk(wanted(chunk));
      }
      if (next == null || !next.tile().equals(step.tile())) {
        sink.accept(step.tile().from(), checked(wanted(tile), inner));
        if (next == null) {
          return;
        }
        tile = startTile(next.tile().length());
      }
      if (!next.chunk().equals(step.chunk())) {
        chunk = readChunk(next, inner, readerOfA);
      }
      step = next;
    }
  }

  /** Gives the sink the product over an empty inner dimension. */
  void computeZeros(TileSink sink) throws IOException {
    int width = product.tiling().tileColumns();
    for (long column = 0; column < product.columns(); column += width) {
      sink.accept(column, startTile(Math.min(width, product.columns() - column)));
    }
  }

  private Block startTile(long width) {
    Block tile = Block.packed(buffers.tile(), product.type(), stripe.rows(), (int) width, true);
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

  private Block readChunk(Step step, Range inner, OperandReader reader) throws IOException {
    stripe.enter(Phase.READING);
    int depth = (int) step.chunk().length();
    Block chunk =
        Block.packed(buffers.chunk(), product.type(), stripe.rows(), depth, product.a().rowMajor());
    // A chunk that is the whole inner range serves every tile.
    double passes =
        step.chunk().equals(inner)
            ? 1
            : Math.ceil((double) product.columns() / product.tiling().tileColumns());
    double total = passes * (double) inner.length();
    reader.read(
        stripe.firstRow(),
        step.chunk().from(),
        chunk,
        done -> stripe.readOfA((chunkColumnsRead + done * depth) / total));
    chunkColumnsRead += depth;
    return chunk;
  }

  private void multiply(Step step, Range inner, Block chunk, Block panel, Block tile) {
    Block a = chunk.columns(step.depthOffset(), step.depthOffset() + panel.rows());
    Block c = tile.columns(step.widthOffset(), step.widthOffset() + panel.columns());
    double entries = (double) panel.rows() * panel.columns();
    double total = (double) inner.length() * (double) product.columns();
    int done = 0;
    for (c = wanted(c); done < c.rows(); c = wanted(c)) {
      done += kernel.multiplyAddSome(a, panel, c, done);
      stripe.multiplied((panelEntriesDone + entries * done / c.rows()) / total);
    }
    panelEntriesDone += entries;
  }

  private Block checked(Block tile, Range inner) throws IOException {
    Freivalds.require(check.wrongRow(tile, inner.length()), stripe.firstRow(), kernel.kernel());
    return tile;
  }

  /** Drops the rows that have gone to another worker. */
  private Block wanted(Block block) {
    return block.rows(0, stripe.rows());
  }
}
