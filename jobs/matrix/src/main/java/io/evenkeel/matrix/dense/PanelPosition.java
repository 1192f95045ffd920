package io.evenkeel.matrix.dense;

import io.evenkeel.common.job.Range;
import org.jspecify.annotations.Nullable;

/**
 * One panel of B in an attempt's way through a product: tile by tile across C, chunk by chunk
 * through the inner dimension, and panel by panel through the block of B that both select.
 *
 * @param tile columns of B and C
 * @param chunk columns of A and rows of B
 * @param depth the panel's rows, within the chunk
 * @param width the panel's columns, within the tile
 */
public record PanelPosition(Range tile, Range chunk, Range depth, Range width) {
  public static PanelPosition first(TiledProduct product, Range inner) {
    return startOfTile(product, inner, 0);
  }

  /** The position after this one, if any. */
  public @Nullable PanelPosition next(TiledProduct product, Range inner) {
    Tiling tiling = product.tiling();
    if (width.to() < tile.to()) {
      return new PanelPosition(
          tile, chunk, depth, clipped(width.to(), tiling.panelColumns(), tile));
    }
    if (depth.to() < chunk.to()) {
      return new PanelPosition(
          tile,
          chunk,
          clipped(depth.to(), tiling.panelDepth(), chunk),
          clipped(tile.from(), tiling.panelColumns(), tile));
    }
    if (chunk.to() < inner.to()) {
      return startOfChunk(tiling, tile, clipped(chunk.to(), tiling.chunkDepth(), inner));
    }
    return tile.to() < product.columns() ? startOfTile(product, inner, tile.to()) : null;
  }

  boolean endsChunk() {
    return depth.to() == chunk.to() && width.to() == tile.to();
  }

  /** Where the panel starts among the chunk's columns. */
  int depthOffset() {
    return (int) (depth.from() - chunk.from());
  }

  /** Where the panel starts among the tile's columns. */
  int widthOffset() {
    return (int) (width.from() - tile.from());
  }

  private static PanelPosition startOfTile(TiledProduct product, Range inner, long column) {
    Tiling tiling = product.tiling();
    return startOfChunk(
        tiling,
        clipped(column, tiling.tileColumns(), new Range(0, product.columns())),
        clipped(inner.from(), tiling.chunkDepth(), inner));
  }

  private static PanelPosition startOfChunk(Tiling tiling, Range tile, Range chunk) {
    return new PanelPosition(
        tile,
        chunk,
        clipped(chunk.from(), tiling.panelDepth(), chunk),
        clipped(tile.from(), tiling.panelColumns(), tile));
  }

  private static Range clipped(long from, int length, Range within) {
    return new Range(from, Math.min(from + length, within.to()));
  }
}
