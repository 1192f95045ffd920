package io.evenkeel.formats.parquet;

import io.evenkeel.common.job.Range;
import io.evenkeel.formats.parquet.page.ChunkMetadata;
import io.evenkeel.formats.parquet.page.ColumnReader;
import io.evenkeel.formats.parquet.page.Leaf;
import io.evenkeel.formats.parquet.page.ParquetException;
import io.evenkeel.formats.parquet.page.ParquetInput;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;

/** Some rows of a row group. It opens readers at the first of them, and closes them all. */
final class RowSlice implements Closeable {
  private final ParquetInput file;
  private final Footer.Group group;
  private final Range rows;
  private final DoubleConsumer progress;
  private final List<Closeable> resources = new ArrayList<>();
  private double done;

  /** {@code rows} count from the start of the group. */
  RowSlice(ParquetInput file, Footer.Group group, Range rows, DoubleConsumer progress) {
    this.file = file;
    this.group = group;
    this.rows = rows;
    this.progress = progress;
  }

  /** Counting from the start of the file. */
  long firstRow() {
    return group.firstRow() + rows.from();
  }

  long length() {
    return rows.length();
  }

  /** Whether a row of the file is the last of the group. */
  boolean endsGroup(long row) {
    return row == group.firstRow() + group.rows() - 1;
  }

  ChunkMetadata chunk(Leaf leaf) throws ParquetException {
    return group.chunk(leaf);
  }

  /** {@code rowLength} is how many slots each row should have, or 0 if that is not known. */
  ColumnReader open(Leaf leaf, int rowLength) throws IOException {
    ColumnReader reader =
        closing(new ColumnReader(file, leaf, chunk(leaf), group.rows(), rowLength));
    try {
      reader.skipRows(rows.from());
    } catch (ParquetException e) {
      throw e.at(firstRow(), leaf.column());
    }
    return reader;
  }

  /** Closes a reader early, and lets go of its memory. */
  void release(Closeable resource) throws IOException {
    resources.remove(resource);
    resource.close();
  }

  <T extends Closeable> T closing(T resource) {
    resources.add(resource);
    return resource;
  }

  /** Reports the share of the slice's work that is done, unless more has been reported. */
  void progress(double fraction) {
    done = Math.max(done, fraction);
    progress.accept(done);
  }

  @Override
  public void close() throws IOException {
    for (Closeable resource : resources) {
      resource.close();
    }
  }
}
