package io.evenkeel.formats.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.io.Compression;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.ColumnNames;
import io.evenkeel.formats.spi.HeldNotices;
import io.evenkeel.formats.spi.Input;
import io.evenkeel.formats.spi.TableOptions;
import io.evenkeel.formats.text.LineParser;
import io.evenkeel.formats.text.Preview;
import io.evenkeel.formats.text.TextFile;
import io.evenkeel.formats.text.TextSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Makes a source of a table whose first lines can be read, and refuses any other. */
final class TableSniffer {
  private final Input input;
  private final Preview preview;
  private final TableSample sample;

  TableSniffer(Input input, Preview preview) throws IOException {
    this.input = input;
    this.preview = preview;
    this.sample = TableSample.read(preview, input.options().skippedLines());
  }

  TextSource source() throws IOException {
    HeldNotices notices = new HeldNotices();
    LayoutTrial trial = null;
    try {
      trial =
          new LayoutTrial(
              input.name(),
              preview,
              sample,
              input.options(),
              hasPlainQuotes(sample, input.options()),
              notices);
      return source(trial, trial.parse().records(), notices);
    } catch (SampleFault fault) {
      String remedies =
          trial == null ? "" : new Remedies(trial, sample, input.options(), this::works).of(fault);
      throw preview.fault(fault.line(), fault.column(), fault.getMessage() + remedies);
    } finally {
      notices.passTo(input.notices());
    }
  }

  /**
   * Quotes are plain text if the sample cannot be read otherwise, as in a vocabulary. Between
   * commas, a cell in proper quotes shows that the file is damaged instead.
   */
  private boolean hasPlainQuotes(TableSample lines, TableOptions options) {
    TableOptions lenient = options.with(TableOptions.Missing.DROP);
    if (options.quote().isPresent()
        || !lines.contains('"')
        || works(lines, lenient, false)
        || !works(lines, lenient, true)) {
      return false;
    }
    DialectSniffer.Rows cut = new DialectSniffer(lines, options, false).sniff(true);
    return Character.isWhitespace(cut.dialect().delimiter())
        || cut.rows().stream().noneMatch(row -> row.hasQuotedCell(text -> true));
  }

  private boolean works(TableSample lines, TableOptions options) {
    return works(lines, options, hasPlainQuotes(lines, options));
  }

  private boolean works(TableSample lines, TableOptions options, boolean plainQuotes) {
    try {
      LineParser parsed =
          new LayoutTrial(input.name(), preview, lines, options, plainQuotes, new HeldNotices())
              .parse();
      return parsed.records() + parsed.droppedRows() > 0;
    } catch (SampleFault | BadInputException e) {
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private TextSource source(LayoutTrial trial, long sampledRows, HeldNotices notices)
      throws IOException {
    TableLayout layout = trial.layout();
    List<Preview.Line> below = sample.lines().subList(trial.above().size(), sample.lines().size());
    if (below.isEmpty() && !sample.isWhole()) {
      throw new SampleFault(
          sample.lines().get(0),
          0,
          "no row of numbers follows soon. Add --skip-rows to reach them.");
    }
    if (below.isEmpty()) {
      notices.warn(input.name() + " has no rows below its header.");
    }
    List<TextFile> files = new ArrayList<>();
    for (TextFile file : withData(trial.above())) {
      files.add(
          file.divisible() && input.parts().size() > 1 && reordersColumns(file, layout)
              ? file.undivided()
              : file);
    }
    long rows = sampledRows;
    if (!sample.isWhole()) {
      double sampled = below.stream().mapToLong(line -> line.bytes().length + 1).sum();
      double all = (double) files.stream().mapToLong(TextFile::textBytes).sum();
      rows = Math.max(Math.max(1, rows), Math.round((double) rows * all / sampled));
    }
    if (layout.cells().areEntries()) {
      long side = (long) Math.ceil(Math.pow((double) rows, 2.0 / 3));
      return new TextSource(
          input.name(), files, layout.withEstimate(rows), Shape.of(side, side), false);
    }
    // The sample lacks the blank lines, which may be rows too.
    boolean counted = sample.isWhole() && !layout.keepsEmptyRows() && layout.cells().values() > 0;
    return new TextSource(
        input.name(), files, layout, Shape.of(rows, layout.cells().values()), counted);
  }

  /** The data begins right after the preamble, since a blank line there may be a row. */
  private List<TextFile> withData(List<Preview.Line> above) throws IOException {
    if (!above.isEmpty()) {
      Preview.Line last = above.get(above.size() - 1);
      return preview.withDataAt(last.file(), last.offset() + 1);
    }
    Preview.Line first = sample.lines().get(0);
    return sample.skipped().isEmpty() && input.options().skippedLines() == 0
        ? preview.withDataAt(0, 0)
        : preview.withDataAt(first.file(), first.offset());
  }

  /** Only a worker that reads a part from its top can know that its columns have another order. */
  private boolean reordersColumns(TextFile file, TableLayout layout) throws IOException {
    TableLayout.Header header = layout.header();
    if (!header.hasWords()) {
      return false;
    }
    long length =
        header.bytes() + header.names().stream().mapToLong(name -> 4L * name.length() + 8).sum();
    byte[] start = Compression.readStart(input.fileSystems(), file.file(), Math.toIntExact(length));
    CellScanner cells = new CellScanner(layout.dialect(), layout.dialect().quote());
    return new String(start, UTF_8)
        .replace("\ufeff", "")
        .lines()
        .map(line -> line.getBytes(UTF_8))
        .map(line -> cells.reset(line, 0, line.length).texts())
        .anyMatch(
            names ->
                !TableLayout.Header.sameOrder(names, header.names())
                    && new ColumnNames("", names).orderOf(header.names()).isPresent());
  }
}
