package io.evenkeel.formats.spi;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Passes whole dense rows on with their columns in another order, and ids as they are. */
public final class ReorderingSink implements BatchSink {
  private final BatchSink sink;
  private final int[] places;
  private final double[] row;
  private int column;

  private ReorderingSink(BatchSink sink, List<Integer> order) {
    this.sink = sink;
    this.places = new int[order.size()];
    this.row = new double[order.size()];
    for (int place = 0; place < places.length; place++) {
      places[order.get(place)] = place;
    }
  }

  /** {@code order} has, for each column that the sink takes, the column that is given. */
  public static BatchSink of(BatchSink sink, List<Integer> order) {
    boolean same = IntStream.range(0, order.size()).allMatch(place -> order.get(place) == place);
    return same ? sink : new ReorderingSink(sink, order);
  }

  @Override
  public void values(double[] values, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      row[places[column++]] = values[i];
      if (column == row.length) {
        sink.values(row, column);
        column = 0;
      }
    }
  }

  @Override
  public void id(byte[] id) throws IOException {
    sink.id(id);
  }
}
