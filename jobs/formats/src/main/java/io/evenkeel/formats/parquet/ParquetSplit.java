package io.evenkeel.formats.parquet;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.parquet.page.ParquetException;
import io.evenkeel.formats.parquet.page.ParquetInput;
import io.evenkeel.formats.spi.BatchSink;
import io.evenkeel.formats.spi.InputSplit;
import io.evenkeel.formats.spi.ReadResult;
import java.io.IOException;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.LongFunction;

/** Some files of a table, whose units follow one another. */
record ParquetSplit(
    @JsonProperty("selection") Projection projection,
    @JsonProperty("parts") List<ParquetPart> parts)
    implements InputSplit {
  @Override
  public long units() {
    return parts.stream().mapToLong(ParquetPart::units).sum();
  }

  @Override
  public List<PinnedFile> pinned() {
    return parts.stream().map(ParquetPart::file).toList();
  }

  @Override
  public double cpuSeconds() {
    return parts.stream().mapToDouble(ParquetPart::seconds).sum();
  }

  @Override
  public String describe(Range units) {
    ParquetPart first = parts.get(0);
    if (parts.size() > 1) {
      return "row groups %s of the files from %s on".formatted(units.inWords(), first.name());
    }
    return "%s %s of %s"
        .formatted(first.slices() == 1 ? "row groups" : "slices", units.inWords(), first.name());
  }

  @Override
  public ReadResult read(
      FileSystems fileSystems, Range units, BatchSink sink, DoubleConsumer progress)
      throws IOException {
    TableScan scan = new TableScan(projection, sink);
    long bytesRead = 0;
    long start = 0;
    for (ParquetPart part : parts) {
      long first = start;
      start += part.units();
      if (units.overlaps(new Range(first, start))) {
        Range own =
            new Range(Math.max(units.from(), first) - first, Math.min(units.to(), start) - first);
        try (ParquetInput file = new ParquetInput(fileSystems, part.file())) {
          read(
              file,
              part,
              own,
              scan,
              unit ->
                  progress.accept(
                      ((double) (first - units.from()) + unit) / (double) units.length()));
          bytesRead += file.bytesRead();
        } catch (ParquetException e) {
          return scan.result(bytesRead, e.in(part.name()));
        }
      }
    }
    return scan.result(bytesRead, null);
  }

  /** {@code reached} takes the unit of the file that reading has come to, with its fraction. */
  private static void read(
      ParquetInput file, ParquetPart part, Range units, TableScan scan, DoubleConsumer reached)
      throws IOException {
    int slices = part.slices();
    LongFunction<Range> unitsOf = group -> new Range(group * slices, (group + 1) * slices);
    Footer footer = Footer.read(file, group -> units.overlaps(unitsOf.apply(group)));
    for (Footer.Group group : footer.groups()) {
      Range all = unitsOf.apply(group.index());
      long from = Math.max(units.from(), all.from());
      long to = Math.min(units.to(), all.to());
      long firstRow = group.rows() * (from - all.from()) / slices;
      long endRow = group.rows() * (to - all.from()) / slices;
      if (firstRow < endRow) {
        try (RowSlice slice =
            new RowSlice(
                file,
                group,
                new Range(firstRow, endRow),
                fraction -> reached.accept((double) from + fraction * (double) (to - from)))) {
          scan.read(slice, footer.schema(), part.firstRow());
        }
      }
    }
  }
}
