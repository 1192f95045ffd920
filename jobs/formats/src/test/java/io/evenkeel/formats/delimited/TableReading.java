package io.evenkeel.formats.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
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
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.apache.hadoop.conf.Configuration;

/** A table, probed with options as the command line spells them, and read range by range. */
final class TableReading implements BatchSink, Notices {
  private static final FileSystems FILES = new FileSystems(new Configuration(false));

  final List<Double> values = new ArrayList<>();
  final List<String> ids = new ArrayList<>();
  final List<String> guesses = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();
  final Source source;
  long records;
  long skipped;

  /** Cuts every split after each unit. */
  TableReading(Path path, String options) throws IOException {
    this(path, options, () -> 1);
  }

  TableReading(Path path, String options, LongSupplier rangeLengths) throws IOException {
    source = SourceOpener.open(FILES, List.of(path.toUri()), parse(options), this).get(0);
    for (InputSplit split : source.splits(1)) {
      long lines = 0;
      for (long from = 0; from < split.units(); ) {
        Range range = new Range(from, Math.min(split.units(), from + rangeLengths.getAsLong()));
        ReadResult result = split.read(FILES, range, this, fraction -> {});
        if (result.fault() != null) {
          throw new BadInputException(result.fault().after(lines).describe());
        }
        records += result.records();
        skipped += result.emptyRows() + result.droppedRows();
        warnings.addAll(result.warnings());
        lines += result.lines();
        from = range.to();
      }
    }
    if (source.rowsAreKnown() && source.shape().rows() != records) {
      throw new AssertionError(source.shape() + " was promised, but the rows were " + records);
    }
  }

  /** Each as its id, if it has one, and its numbers. */
  List<String> rows() {
    List<String> rows = new ArrayList<>();
    int width = records == 0 ? 0 : values.size() / (int) records;
    for (int row = 0; row < records; row++) {
      String numbers = values.subList(row * width, (row + 1) * width).toString();
      rows.add((ids.isEmpty() ? "" : ids.get(row)) + numbers.replaceAll("\\.0\\b| ", ""));
    }
    return rows;
  }

  @Override
  public void values(double[] batch, int count) {
    Arrays.stream(batch, 0, count).forEach(values::add);
  }

  @Override
  public void id(byte[] id) {
    ids.add(new String(id, UTF_8));
  }

  @Override
  public void entry(byte[] row, byte[] column, double value) {
    ids.add(new String(row, UTF_8) + ">" + new String(column, UTF_8));
    values.add(value);
  }

  @Override
  public void say(String message) {
    guesses.add(message);
  }

  @Override
  public void warn(String message) {
    warnings.add(message);
  }

  private static TableOptions parse(String line) {
    List<String> words = List.of(line.replace("'", "").split(" ", -1));
    Function<String, Optional<String>> value =
        name ->
            words.contains(name)
                ? Optional.of(words.get(words.indexOf(name) + 1))
                : Optional.empty();
    Function<String, List<String>> list =
        name -> value.apply(name).map(text -> List.of(text.split(","))).orElse(List.of());
    return new TableOptions(
        Optional.of(words.contains("--header"))
            .filter(header -> header || words.contains("--no-header")),
        value.apply("--delimiter").map(text -> text.charAt(0)),
        value.apply("--decimal").map(text -> text.charAt(0)),
        value
            .apply("--quote")
            .map(text -> TableOptions.Quote.valueOf(text.toUpperCase(Locale.ROOT))),
        value.apply("--skip-rows").map(Long::parseLong).orElse(0L),
        TableOptions.Missing.valueOf(
            value.apply("--missing").orElse("refuse").toUpperCase(Locale.ROOT)),
        new TableOptions.Columns(
            list.apply("--id-column"),
            list.apply("--columns"),
            list.apply("--drop-columns"),
            words.contains("--entries") ? List.of(list.apply("--entries")) : List.of(),
            words.contains("ids-only")));
  }
}
