package io.evenkeel.formats.parquet;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.json.Json;
import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.spi.BatchSink;
import io.evenkeel.formats.spi.InputSplit;
import io.evenkeel.formats.spi.Notices;
import io.evenkeel.formats.spi.ReadResult;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.formats.spi.SourceOpener;
import io.evenkeel.formats.spi.TableOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** A table, probed and then read with each row group in three slices, as workers would. */
final class ReadTable implements BatchSink, Notices {
  static final FileSystems FILES = new FileSystems(new Configuration(false));

  final Source source;
  final List<Double> values = new ArrayList<>();
  final List<byte[]> ids = new ArrayList<>();

  /** Each as {@code row,column=value}. */
  final List<String> entries = new ArrayList<>();

  final List<String> warnings = new ArrayList<>();
  long records;
  long droppedRows;
  long bytesRead;

  ReadTable(Path path) throws IOException {
    this(path, TableOptions.NONE);
  }

  ReadTable(Path path, TableOptions options) throws IOException {
    source =
        Json.convert(
            SourceOpener.open(FILES, List.of(path.toUri()), options, this).get(0), Source.class);
    for (InputSplit whole : source.splits(2)) {
      ParquetSplit planned = (ParquetSplit) Json.convert(whole, InputSplit.class);
      InputSplit split =
          new ParquetSplit(
              planned.projection(), planned.parts().stream().map(part -> part.sliced(3)).toList());
      for (long from = 0; from < split.units(); from += 2) {
        ReadResult result =
            split.read(
                FILES,
                new Range(from, Math.min(from + 2, split.units())),
                this,
                done -> assertThat(done).isBetween(0.0, 1.0));
        if (result.fault() != null) {
          throw new BadInputException(source.describeFault(result.fault(), records));
        }
        records += result.records();
        droppedRows += result.droppedRows();
        bytesRead += result.bytesRead();
      }
    }
  }

  /** Options that name columns, each a list with commas. */
  static TableOptions options(String id, String data, String dropped) {
    return TableOptions.NONE.with(
        new TableOptions.Columns(names(id), names(data), names(dropped), List.of(), false));
  }

  static TableOptions entries(String columns) {
    return TableOptions.NONE.with(
        new TableOptions.Columns(List.of(), List.of(), List.of(), List.of(names(columns)), false));
  }

  IdType idType() {
    return requireNonNull(source.contents().rowIds()).type();
  }

  List<String> printedIds() {
    return ids.stream().map(id -> idType().print(id)).toList();
  }

  @Override
  public void values(double[] batch, int count) {
    Arrays.stream(batch, 0, count).forEach(values::add);
  }

  @Override
  public void entries(long[] rows, int[] columns, double[] batch, int count) {
    for (int i = 0; i < count; i++) {
      entries.add(
          rows[i] + (source.rowsAreKnown() ? 0 : records) + "," + columns[i] + "=" + batch[i]);
    }
  }

  @Override
  public void entry(byte[] row, byte[] column, double value) {
    entries.add(
        idType().print(row)
            + ","
            + requireNonNull(source.contents().columnIds()).type().print(column)
            + "="
            + value);
  }

  @Override
  public void id(byte[] id) {
    ids.add(id);
  }

  @Override
  public void say(String message) {}

  @Override
  public void warn(String message) {
    warnings.add(message);
  }

  private static List<String> names(String list) {
    return list.isEmpty() ? List.of() : List.of(list.split(","));
  }
}
