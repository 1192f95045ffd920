package io.evenkeel.formats.parquet;

import io.evenkeel.formats.spi.BatchSink;
import io.evenkeel.formats.spi.ReadFault;
import io.evenkeel.formats.spi.ReadResult;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives the rows of one slice after another to a sink, less those that are dropped. */
final class TableScan {
  /** Progress is reported after about so many numbers. */
  private static final int REPORT_NUMBERS = 1 << 16;

  private final Projection projection;
  private final BatchSink sink;
  private long records;
  private long droppedRows;

  TableScan(Projection projection, BatchSink sink) {
    this.projection = projection;
    this.sink = sink;
  }

  /** {@code rowsBefore} are those of the earlier files. */
  void read(RowSlice slice, TableSchema schema, long rowsBefore) throws IOException {
    List<IdCursor> cursors = new ArrayList<>();
    for (Column column : schema.find(projection.idNames())) {
      cursors.add(IdCursor.open(slice, column, projection.missing()));
    }
    byte[][] ids = new byte[cursors.size()][];
    RowCursor rows = rows(slice, schema.find(projection.data()));
    boolean namesRows = ids.length == 1;
    int reportRows = Math.max(1, REPORT_NUMBERS / (Math.min(projection.width(), 1 << 10) + 8));
    for (long done = 0; done < slice.length(); ) {
      for (long end = Math.min(slice.length(), done + reportRows); done < end; done++) {
        boolean named = readIds(cursors, ids);
        if (rows.next() && named) {
          rows.keep(
              projection.rowsAreKnown() ? rowsBefore + slice.firstRow() + done : records, ids);
          if (namesRows) {
            sink.id(ids[0]);
          }
          records++;
        } else {
          droppedRows++;
        }
      }
      slice.progress((double) done / (double) slice.length());
    }
    rows.flush();
  }

  ReadResult result(long bytesRead, @Nullable ReadFault fault) {
    return new ReadResult(bytesRead, 0, records, 0, droppedRows, List.of(), fault);
  }

  private RowCursor rows(RowSlice slice, List<Column> data) throws IOException {
    return data.size() == 1 && data.get(0) instanceof Column.Vectors vectors
        ? VectorRows.open(slice, vectors, projection, sink)
        : new NumberRows(slice, data, projection, sink);
  }

  /** Returns whether the row has them all. */
  private static boolean readIds(List<IdCursor> cursors, byte[][] ids) throws IOException {
    boolean all = true;
    for (int i = 0; i < ids.length; i++) {
      byte[] id = cursors.get(i).next();
      if (id == null) {
        all = false;
      } else {
        ids[i] = id;
      }
    }
    return all;
  }
}
