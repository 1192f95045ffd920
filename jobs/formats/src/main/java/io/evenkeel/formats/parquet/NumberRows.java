package io.evenkeel.formats.parquet;

import io.evenkeel.common.files.NamedFiles;
import io.evenkeel.formats.parquet.page.ChunkMetadata;
import io.evenkeel.formats.parquet.page.ColumnReader;
import io.evenkeel.formats.parquet.page.Leaf;
import io.evenkeel.formats.parquet.page.ParquetException;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.spi.BatchSink;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The rows of a table with a column for each number, transposed a tile at a time.
 *
 * <p>An open column holds a page and a dictionary, which for a thousand columns is gigabytes. So
 * the columns of a wide and long table are first decoded, one after another, into a temporary file.
 */
final class NumberRows implements RowCursor {
  private static final int TILE_NUMBERS = 1 << 19;
  private static final int MAX_TILE_ROWS = 1 << 10;
  private static final int MAX_OPEN_COLUMNS = 4;
  private static final long MAX_OPEN_BYTES = 24 << 20;
  private static final int SPILL_ROWS = 1 << 15;

  /** Gives a column's numbers for the next rows. */
  private interface Tiles {
    NumberBuffer next(int rows) throws IOException;
  }

  private final RowSlice slice;
  private final boolean entries;
  private final BatchBuilder batch;
  private final List<Tiles> columns = new ArrayList<>();
  private final BitSet dropped = new BitSet();
  private final int tileRows;
  private final NumberBuffer[] tile;
  private final double[] numbersOfRow;
  private long row = -1;
  private int rowInTile;

  NumberRows(RowSlice slice, List<Column> data, Projection projection, BatchSink sink)
      throws IOException {
    this.slice = slice;
    this.entries = projection.layout() == Projection.DataKind.ENTRIES;
    this.batch = new BatchBuilder(sink);
    this.tileRows =
        (int)
            Math.min(slice.length(), Math.min(MAX_TILE_ROWS, TILE_NUMBERS / (data.size() + 1) + 1));
    this.tile = new NumberBuffer[data.size()];
    this.numbersOfRow = new double[data.size()];
    this.rowInTile = tileRows - 1;
    List<Leaf> leaves = data.stream().map(column -> column.leaves().get(0)).toList();
    NullPolicy nulls = new NullPolicy(projection.missing());
    if (fitInMemory(leaves)) {
      for (Leaf leaf : leaves) {
        columns.add(direct(new NumberReader(slice, leaf, nulls)));
      }
    } else {
      FileChannel spill =
          slice.closing(
              NamedFiles.openTemporary(
                  Path.of(System.getProperty("java.io.tmpdir")), "evenkeel-columns"));
      for (Leaf leaf : leaves) {
        try (NumberReader reader = new NumberReader(slice, leaf, nulls)) {
          columns.add(spilled(reader, spill));
        }
        slice.progress(0.5 * columns.size() / leaves.size());
      }
    }
  }

  @Override
  public boolean next() throws IOException {
    row++;
    if (++rowInTile == tileRows) {
      for (int column = 0; column < tile.length; column++) {
        tile[column] = columns.get(column).next((int) Math.min(tileRows, slice.length() - row));
      }
      rowInTile = 0;
    }
    return row >= dropped.length() || !dropped.get((int) row);
  }

  @Override
  public void keep(long matrixRow, byte[][] ids) throws IOException {
    if (entries) {
      batch.entry(ids[0], ids[1], tile.length == 0 ? 1 : tile[0].get(rowInTile));
      return;
    }
    for (int column = 0; column < tile.length; column++) {
      numbersOfRow[column] = tile[column].get(rowInTile);
    }
    batch.values(numbersOfRow);
  }

  @Override
  public void flush() throws IOException {
    batch.flush();
  }

  private boolean fitInMemory(List<Leaf> leaves) throws ParquetException {
    double bytes = 0;
    for (Leaf leaf : leaves) {
      ChunkMetadata chunk = slice.chunk(leaf);
      bytes +=
          (double) chunk.storedBytes() + (double) chunk.plainBytes() + ColumnReader.OVERHEAD_BYTES;
    }
    return leaves.size() <= MAX_OPEN_COLUMNS || bytes <= MAX_OPEN_BYTES;
  }

  private Tiles direct(NumberReader reader) {
    NumberBuffer numbers = reader.newBuffer();
    return rows -> {
      reader.read(rows, numbers, dropped);
      return numbers;
    };
  }

  private Tiles spilled(NumberReader reader, FileChannel spill) throws IOException {
    Spilled column = new Spilled(spill, spill.position(), reader.newBuffer());
    NumberBuffer numbers = reader.newBuffer();
    for (long done = 0; done < slice.length(); done += SPILL_ROWS) {
      reader.read((int) Math.min(SPILL_ROWS, slice.length() - done), numbers, dropped);
      for (ByteBuffer bytes = numbers.view(); bytes.hasRemaining(); ) {
        spill.write(bytes);
      }
    }
    return column;
  }

  /** A column in the temporary file. */
  private static final class Spilled implements Tiles {
    private final FileChannel spill;
    private final NumberBuffer numbers;
    private long position;

    Spilled(FileChannel spill, long position, NumberBuffer numbers) {
      this.spill = spill;
      this.position = position;
      this.numbers = numbers;
    }

    @Override
    public NumberBuffer next(int rows) throws IOException {
      numbers.resize(rows);
      for (ByteBuffer bytes = numbers.view(); bytes.hasRemaining(); ) {
        int count = spill.read(bytes, position);
        if (count < 0) {
          throw new EOFException("The worker's copy of a column ends too soon");
        }
        position += count;
      }
      return numbers;
    }
  }
}
