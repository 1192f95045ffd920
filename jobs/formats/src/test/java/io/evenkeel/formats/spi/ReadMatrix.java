package io.evenkeel.formats.spi;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.matrix.StoredArray;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.DoubleStream;
import org.apache.hadoop.conf.Configuration;

/** An input of any format, read as a job would read it: through JSON, and in ranges of units. */
public final class ReadMatrix implements BatchSink, Notices {
  private static final FileSystems FILES = new FileSystems(new Configuration(false));
  private static final ObjectMapper JSON = new ObjectMapper();

  private record Cell(long row, long column) {}

  public final Source source;
  public final List<String> ids = new ArrayList<>();
  public final List<String> warnings = new ArrayList<>();
  private final Map<Cell, Double> entries = new HashMap<>();
  private final DoubleStream.Builder values = DoubleStream.builder();
  private long records;
  private long firstRow;

  public ReadMatrix(Path input) throws IOException {
    this(input, TableOptions.NONE);
  }

  public ReadMatrix(Path input, TableOptions options) throws IOException {
    Source opened = SourceOpener.open(FILES, List.of(input.toUri()), options, this).get(0);
    source = JSON.readValue(JSON.writeValueAsBytes(opened), Source.class);
    for (InputSplit split : source.splits(1)) {
      read(JSON.readValue(JSON.writeValueAsBytes(split), InputSplit.class));
    }
    source.checkRecords(records);
  }

  /** {@code --columns} and {@code --id-column}, each a list with commas or empty. */
  public static TableOptions naming(String data, String ids) {
    return TableOptions.NONE.with(
        new TableOptions.Columns(names(ids), names(data), List.of(), List.of(), false));
  }

  /** The whole matrix. It can be asked for once. */
  public double[][] rows() {
    IntSummaryStatistics seen =
        entries.keySet().stream().mapToInt(cell -> (int) cell.column).summaryStatistics();
    int first = source.columnsAreKnown() ? 0 : source.firstColumn(seen.getMin());
    int width =
        source.columnsAreKnown() ? (int) source.shape().columns() : seen.getMax() + 1 - first;
    int height = (int) (source.rowsAreKnown() ? source.shape().rows() : records);
    double[][] rows = new double[height][width];
    entries.forEach((cell, value) -> rows[(int) cell.row][(int) cell.column - first] = value);
    double[] dense = values.build().toArray();
    boolean byColumns = source.contents().order() == StoredArray.Order.COLUMNS;
    for (int i = 0; i < dense.length; i++) {
      rows[byColumns ? i % height : i / width][byColumns ? i / height : i % width] = dense[i];
    }
    return rows;
  }

  @Override
  public void values(double[] batch, int count) {
    Arrays.stream(batch, 0, count).forEach(values);
  }

  @Override
  public void entries(long[] rows, int[] columns, double[] batch, int count) {
    for (int i = 0; i < count; i++) {
      entries.merge(new Cell(firstRow + rows[i], columns[i]), batch[i], Double::sum);
    }
  }

  @Override
  public void id(byte[] id) {
    ids.add(Objects.requireNonNull(source.contents().rowIds()).type().print(id));
  }

  @Override
  public void say(String message) {}

  @Override
  public void warn(String message) {
    warnings.add(message);
  }

  private void read(InputSplit split) throws IOException {
    long lines = 0;
    long step = split.units() / 7 + 1;
    for (long unit = 0; unit < split.units(); unit += step) {
      firstRow = source.rowsAreKnown() ? 0 : records;
      Range units = new Range(unit, Math.min(split.units(), unit + step));
      ReadResult result = split.read(FILES, units, this, fraction -> {});
      records += result.records();
      if (result.fault() != null) {
        throw new BadInputException(source.describeFault(result.fault().after(lines), records));
      }
      lines += result.lines();
    }
  }

  private static List<String> names(String list) {
    return list.isEmpty() ? List.of() : List.of(list.split(","));
  }
}
