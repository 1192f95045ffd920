package io.evenkeel.formats.delimited;

import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.spi.BatchSink;
import io.evenkeel.formats.spi.ColumnRoles;
import io.evenkeel.formats.spi.Notices;
import io.evenkeel.formats.spi.TableOptions;
import io.evenkeel.formats.text.LineException;
import io.evenkeel.formats.text.LineParser;
import io.evenkeel.formats.text.Preview;
import io.evenkeel.formats.text.TextFile;
import io.evenkeel.formats.text.TextSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Tells from its first lines how a CSV or TSV file is laid out, and tries that on those lines. */
final class TableSniffer {
  private final String name;
  private final Preview preview;
  private final TableOptions options;
  private final Notices notices;
  private final TableSample sample;
  private final List<RowProfile> data;
  private final List<RowProfile> headers;

  TableSniffer(
      String name, Preview.Line first, Preview preview, TableOptions options, Notices notices)
      throws IOException {
    this.name = name;
    this.preview = preview;
    this.options = options;
    this.notices = notices;
    this.sample = new TableSample(first, preview, options);
    Preamble preamble = new Preamble(sample.rows(), options, preview, notices);
    this.data = preamble.data();
    this.headers = preamble.headers();
  }

  TextSource source() throws IOException {
    if (sample.rows().isEmpty()) {
      throw new BadInputException(name + " has no rows. Check the file, and any --skip-rows.");
    }
    List<Preview.Line> above = sample.lines().stream().takeWhile(this::isAboveData).toList();
    List<Preview.Line> below = sample.lines().subList(above.size(), sample.lines().size());
    TableLayout layout = layout(Stream.concat(sample.skipped().stream(), above.stream()).toList());
    if (!above.isEmpty()) {
      notices.say(skipping(above));
    }
    long rows = tryOut(layout, below);
    if (data.isEmpty()) {
      notices.warn(name + " has no rows below its header.");
    }
    List<TextFile> files =
        below.isEmpty()
            ? preview.withDataAt(Integer.MAX_VALUE, 0)
            : preview.withDataAt(below.get(0).file(), below.get(0).offset());
    if (!sample.isWhole()) {
      double sampled = below.stream().mapToLong(line -> line.bytes().length + 1).sum();
      double all = (double) files.stream().mapToLong(TextFile::textBytes).sum();
      rows = Math.max(rows, Math.round((double) rows * all / sampled));
    }
    return new TextSource(name, files, layout, Shape.of(rows, layout.columns()), sample.isWhole());
  }

  private boolean isAboveData(Preview.Line line) {
    if (data.isEmpty() && !sample.isWhole()) {
      throw preview.fault(
          line, 0, "no row of numbers follows soon. Add --skip-rows to reach them.");
    }
    return data.isEmpty() || !line.isAt(data.get(0).line);
  }

  private TableLayout layout(List<Preview.Line> above) {
    int dataWidth = dataWidth();
    List<RowProfile> fitting = headers.stream().filter(row -> fits(row, dataWidth)).toList();
    // R leaves the cell above its row names out of the header.
    boolean rowNames =
        fitting.isEmpty()
            && headers.stream().anyMatch(row -> row.width == dataWidth - 1)
            && (data.get(0).firstIsQuoted || data.get(0).beginsWithWord());
    int cells =
        headers.isEmpty() || !fitting.isEmpty() || rowNames
            ? dataWidth
            : headers.get(headers.size() - 1).width;
    int indexCells = rowNames ? 1 : indexCells(fitting, cells);
    int idCell = idCell(cells, rowNames ? 1 : 0);
    if (indexCells > 0 && idCell != 0) {
      notices.say(
          indexCells == 1
              ? "The first column of " + name + " has no name, so it is an index and not data."
              : "The first %s columns of %s have no names, so they are an index and not data."
                  .formatted(indexCells, name));
    }
    int named = find(cell -> cell.equalsIgnoreCase("id"), rowNames ? 1 : 0);
    if (named >= 0 && named != idCell) {
      notices.warn(
          "Column %s of %s is named id, but is read as data. If it names the rows, add --id-column %s."
              .formatted(named + 1, name, named + 1));
    }
    return new TableLayout(
        sample.delimiter(),
        options.decimalMark().orElseGet(() -> decimalMark(indexCells, idCell)),
        cells,
        indexCells,
        idCell,
        above.stream()
            .map(line -> TableLayout.fingerprint(line.bytes(), 0, line.bytes().length))
            .distinct()
            .toList(),
        above.stream().mapToLong(line -> line.offset() + 1).max().orElse(0));
  }

  /** An empty last cell in the first row is a fault, if a row of the same length fills it. */
  private int dataWidth() {
    if (data.isEmpty()) {
      return headers.stream().mapToInt(row -> row.width).max().orElse(0);
    }
    int cells = data.get(0).cells;
    return data.stream()
        .filter(row -> row.cells == cells)
        .mapToInt(row -> Math.max(1, row.width))
        .max()
        .orElseThrow();
  }

  private static boolean fits(RowProfile header, int width) {
    return header.width <= width && width <= header.cells;
  }

  /** A row of units or of group names has gaps too, so every header must agree. */
  private static int indexCells(List<RowProfile> headers, int cells) {
    int unnamed = headers.stream().mapToInt(row -> row.unnamedAtStart).min().orElse(0);
    boolean restIsNamed = headers.stream().anyMatch(row -> row.filled >= cells - unnamed);
    return restIsNamed && unnamed < cells ? unnamed : 0;
  }

  private int idCell(int cells, int shift) {
    List<String> names = new ArrayList<>(Collections.nCopies(cells, ""));
    List<String> header = headers.isEmpty() ? List.of() : headers.get(0).someCells();
    for (int cell = shift; cell < Math.min(cells, header.size() + shift); cell++) {
      names.set(cell, header.get(cell - shift));
    }
    for (String wanted : options.columns().ids()) {
      int named = find(wanted::equals, shift);
      if (named >= 0 && named < cells) {
        names.set(named, wanted);
      }
    }
    return ColumnRoles.resolve(name, names, options, notices).id().orElse(TableLayout.NO_ID);
  }

  private int find(Predicate<String> wanted, int shift) {
    return headers.stream()
        .mapToInt(row -> row.indexOf(wanted))
        .filter(index -> index >= 0)
        .map(index -> index + shift)
        .findFirst()
        .orElse(-1);
  }

  private char decimalMark(int indexCells, int idCell) {
    BadInputException doubt = null;
    boolean points = false;
    for (RowProfile row : data) {
      List<String> cells = row.someCells();
      for (int i = indexCells; i < cells.size(); i++) {
        String cell = i == idCell ? "" : cells.get(i);
        points |= RowProfile.hasMark(cell, '.');
        if (!RowProfile.hasMark(cell, ',')) {
          continue;
        }
        // The semicolon is the delimiter of the lands that write decimal commas.
        if (sample.delimiter() == ';' || !RowProfile.mayHaveThousandsComma(cell)) {
          return points ? '.' : ',';
        }
        if (doubt == null) {
          doubt =
              preview.fault(
                  row.line,
                  i + 1,
                  "'%s' may have a decimal comma or a thousands separator. Add --decimal , for the first, or save the numbers without separators."
                      .formatted(cell));
        }
      }
    }
    if (doubt != null) {
      throw doubt;
    }
    return '.';
  }

  /** Refuses a fault in these lines now, before any file is uploaded or any worker started. */
  private long tryOut(TableLayout layout, List<Preview.Line> lines) throws IOException {
    LineParser parser = layout.parser(new BatchBuilder(new DiscardingSink()));
    for (Preview.Line line : lines) {
      try {
        parser.parse(line.bytes(), 0, line.bytes().length, line.offset());
      } catch (LineException e) {
        String fault = e.at(preview.nameOf(line), line.number()).describe();
        throw new BadInputException(fault + (parser.records() == 0 ? topHint() : ""), e);
      }
    }
    return parser.records();
  }

  private String topHint() {
    return headers.isEmpty()
        ? " If the line is a header or a title, add --header or --skip-rows."
        : "";
  }

  private String skipping(List<Preview.Line> above) {
    Preview.Line first = above.get(0);
    Preview.Line last =
        above.stream().filter(line -> line.file() == first.file()).reduce(first, (a, b) -> b);
    return first.isAt(last)
        ? "Skipping the header of %s, line %s: %s."
            .formatted(preview.nameOf(first), first.number(), first.quoted())
        : "Skipping the title and header of %s, lines %s to %s: %s to %s."
            .formatted(
                preview.nameOf(first),
                first.number(),
                last.number(),
                first.quoted(),
                last.quoted());
  }

  private static final class DiscardingSink implements BatchSink {
    @Override
    public void values(double[] values, int count) {}

    @Override
    public void id(byte[] id) {}
  }
}
