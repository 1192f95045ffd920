package io.evenkeel.matrix.gram;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;

/**
 * How a symmetric product Bᵀ·B is cut up: into square blocks, of which only those on and below the
 * diagonal are computed, each over segments of the inner dimension.
 *
 * @param size the rows, and the columns, of the product
 * @param side of a block, except in the last row and column of blocks
 */
public record GramGrid(
    @JsonProperty("size") long size,
    @JsonProperty("side") int side,
    @JsonProperty("inner") long inner,
    @JsonProperty("segments") int segments) {
  /** One block, over one segment. */
  public record Cell(int row, int column, int segment) {}

  public int blocksAcross() {
    return (int) ((size + side - 1) / side);
  }

  /** The rows of a row of blocks, or the columns of a column. */
  public Range indices(int block) {
    return new Range((long) block * side, Math.min(size, (block + 1L) * side));
  }

  public Range depth(int segment) {
    return new Range(inner * segment / segments, inner * (segment + 1) / segments);
  }

  /** Cells are numbered from 0, and these come first. */
  public int diagonalCells() {
    return blocksAcross() * segments;
  }

  public int cells() {
    return blocksAcross() * (blocksAcross() + 1) / 2 * segments;
  }

  public int number(Cell cell) {
    int block =
        cell.row() == cell.column()
            ? cell.row()
            : blocksAcross() + cell.row() * (cell.row() - 1) / 2 + cell.column();
    return block * segments + cell.segment();
  }

  public Cell cell(int number) {
    int block = number / segments;
    if (block < blocksAcross()) {
      return new Cell(block, block, number % segments);
    }
    int row = 1;
    int column = block - blocksAcross();
    while (column >= row) {
      column -= row++;
    }
    return new Cell(row, column, number % segments);
  }
}
