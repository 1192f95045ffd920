package io.evenkeel.formats.delimited;

import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.spi.BatchSink;
import io.evenkeel.formats.spi.HeldNotices;
import io.evenkeel.formats.spi.Input;
import io.evenkeel.formats.spi.TableOptions;
import io.evenkeel.formats.spi.TableOptions.Missing;
import io.evenkeel.formats.spi.TableOptions.Quote;
import io.evenkeel.formats.text.LineException;
import io.evenkeel.formats.text.LineParser;
import io.evenkeel.formats.text.Preview;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One attempt to read a sample with some options. It touches no file, so many can be made. */
final class LayoutTrial {
  private final String name;
  private final Preview preview;
  private final TableSample sample;
  private final TableOptions options;
  private final HeldNotices notices;
  private final Preamble preamble;
  private final List<Preview.Line> above;
  private final List<String> names;
  private final TableLayout layout;

  /**
   * Infers the layout.
   *
   * @throws SampleFault or {@link BadInputException} if there is none
   */
  LayoutTrial(
      String name,
      Preview preview,
      TableSample sample,
      TableOptions options,
      boolean plainQuotes,
      HeldNotices notices) {
    this.name = name;
    this.preview = preview;
    this.sample = sample;
    this.options = options;
    this.notices = notices;
    DialectSniffer.Rows cut =
        new DialectSniffer(sample, options, plainQuotes)
            .sniff(Input.hasExtension(name, ".csv") || Input.hasExtension(name, ".tsv"));
    if (cut.rows().isEmpty()) {
      throw new BadInputException(name + " has no rows. Check the file, and any --skip-rows.");
    }
    List<String> skippedNames = skippedNames(cut);
    this.preamble =
        new Preamble(
            name,
            cut.rows(),
            options,
            line -> "Line %s of %s".formatted(line.number(), preview.nameOf(line)),
            notices,
            skippedNames);
    List<RowProfile> top = preamble.rows();
    this.above =
        sample
            .lines()
            .subList(0, top.isEmpty() ? 0 : sample.indexOf(top.get(top.size() - 1).lastLine) + 1);
    if (!above.isEmpty()) {
      notices.say(skipping());
    }
    List<String> given = preamble.header().map(preamble::names).orElse(skippedNames);
    int count = cellCount(cut.dialect());
    this.names =
        IntStream.range(0, count)
            .mapToObj(cell -> cell < given.size() ? given.get(cell) : "")
            .toList();
    TableLayout.Cells cells =
        new CellSniffer(name, names, preamble.data(), options, notices).sniff(indexCells());
    Dialect dialect =
        cut.dialect()
            .withDecimalMark(
                options.decimalMark().orElseGet(() -> decimalMark(cut.dialect(), cells)));
    tellOf(dialect, cut.alternative());
    this.layout =
        new TableLayout(
            dialect, header(given.isEmpty() ? given : names), cells, options.missing(), 0);
  }

  TableLayout layout() {
    return layout;
  }

  /** One for each cell, which is empty if the cell has none. */
  List<String> names() {
    return names;
  }

  Preamble preamble() {
    return preamble;
  }

  /** The sampled lines of the preamble. */
  List<Preview.Line> above() {
    return above;
  }

  /**
   * Parses the sample, so that a fault there is refused before any worker has started.
   *
   * @return the parser, which has counted the rows
   * @throws SampleFault at the first fault
   */
  LineParser parse() throws IOException {
    LineParser parser = layout.parser(new BatchBuilder(new DiscardingSink()));
    List<Preview.Line> lines = sample.lines();
    for (int next = above.size(); next < lines.size(); ) {
      Preview.Line line = lines.get(next);
      if (next == above.size() || lines.get(next - 1).file() != line.file()) {
        parser.beginFile(preview.nameOf(line), /* whole= */ line.file() != lines.get(0).file());
      }
      ByteArrayOutputStream record = new ByteArrayOutputStream();
      try {
        do {
          record.writeBytes(lines.get(next++).bytes());
          parser.parse(record.toByteArray(), 0, record.size(), line.offset());
          record.write('\n');
        } while (parser.isOpen() && next < lines.size() && lines.get(next).file() == line.file());
        if (parser.isOpen() && (next < lines.size() || sample.isWhole())) {
          parser.endFile();
        }
      } catch (LineException e) {
        throw new SampleFault(line, e.column(), String.valueOf(e.getMessage()));
      }
    }
    return parser;
  }

  /** {@code --skip-rows} may have to pass the header to pass the lines below it. */
  private List<String> skippedNames(DialectSniffer.Rows cut) {
    boolean namedBelow = cut.rows().get(0).hasAnyName(options.columns().names());
    return RowProfile.of(sample.skipped(), cut.dialect()).stream()
        .filter(
            row ->
                !namedBelow
                    && row.cells == cut.rows().get(0).cells
                    && row.hasAnyName(options.columns().names()))
        .map(RowProfile::texts)
        .findFirst()
        .orElse(List.of());
  }

  private int cellCount(Dialect dialect) {
    Optional<RowProfile> header = preamble.header();
    if (preamble.data().isEmpty()) {
      return header.map(row -> row.width).orElse(1);
    }
    RowProfile first =
        preamble.data().stream()
            .filter(RowProfile::hasNumbers)
            .findFirst()
            .orElse(preamble.data().get(0));
    // An empty last cell is padding, unless a row of the same length fills it.
    int filled =
        preamble.data().stream()
            .filter(row -> row.cells == first.cells)
            .mapToInt(row -> Math.max(1, row.width))
            .max()
            .orElseThrow();
    if (header.isEmpty()) {
      boolean fills = options.missing() == Missing.NAN || options.missing() == Missing.ZERO;
      if (filled == first.cells || dialect.delimiter() == ' ') {
        return filled;
      }
      if (!fills) {
        notices.say(
            "The rows of %s end in empty cells, which are not read. If they are missing values, add --missing nan or --missing zero."
                .formatted(name));
      }
      return fills ? first.cells : filled;
    }
    RowProfile row = header.get();
    return preamble.lacksFirstCell(row)
        ? row.cells + 1
        : row.width <= filled && filled <= row.cells ? filled : row.width;
  }

  private int indexCells() {
    int unnamed =
        preamble
            .header()
            .map(row -> preamble.lacksFirstCell(row) ? 1 : row.unnamedAtStart())
            .orElse(0);
    return unnamed < names.size() && !names.subList(unnamed, names.size()).contains("")
        ? unnamed
        : 0;
  }

  private TableLayout.Header header(List<String> givenNames) {
    List<Preview.Line> lines = Stream.concat(sample.skipped().stream(), above.stream()).toList();
    return new TableLayout.Header(
        givenNames,
        lines.stream()
            .map(line -> TableLayout.Header.fingerprint(line.bytes(), 0, line.bytes().length))
            .distinct()
            .toList(),
        lines.stream().mapToLong(line -> line.offset() + 1).max().orElse(0));
  }

  private char decimalMark(Dialect dialect, TableLayout.Cells cells) {
    SampleFault doubt = null;
    boolean points = false;
    int[] data = cells.vectorLength() > 0 ? new int[0] : cells.data().toArray();
    for (RowProfile row : preamble.data()) {
      List<String> texts = row.texts();
      for (int cell : data) {
        String text = row.kind(cell) == CellKind.DECIMAL ? texts.get(cell) : "";
        points |= text.contains(".") && !text.contains(",");
        if (!text.contains(",") || !CellKind.isPlainNumber(text)) {
          continue;
        }
        // The semicolon is the delimiter of the countries that write decimal commas.
        if (dialect.delimiter() == ';' || !text.matches("[-+]?[1-9]\\d{0,2},\\d{3}")) {
          return points ? '.' : ',';
        }
        if (doubt == null) {
          doubt =
              new SampleFault(
                  row.line,
                  cell + 1,
                  "'%s' may have a decimal comma or a thousands separator. Add --decimal , for the first, or save the numbers without separators."
                      .formatted(text));
        }
      }
    }
    if (doubt != null) {
      throw doubt;
    }
    return '.';
  }

  private void tellOf(Dialect dialect, Optional<Character> alternative) {
    boolean decimalCommas = dialect.decimalMark() == ',';
    if (decimalCommas && options.decimalMark().isEmpty()) {
      notices.say(name + " is read with decimal commas.");
    }
    if (alternative.isPresent() && !(decimalCommas && alternative.get() == ',')) {
      notices.say(
          "The cells of %s are taken to be divided by %s. If they are divided by %s, name that with --delimiter."
              .formatted(name, inWords(dialect.delimiter()), inWords(alternative.get())));
    }
    if (options.quote().isEmpty() && dialect.quote() != Quote.DOUBLE && sample.contains('"')) {
      notices.say(
          dialect.quote() == Quote.NONE
              ? "Quotes in " + name + " are read as plain text, as with --quote none."
              : "A backslash in " + name + " escapes a quote, as with --quote backslash.");
    }
  }

  private static String inWords(char delimiter) {
    return delimiter == '\t' ? "tabs" : "'" + delimiter + "'";
  }

  private String skipping() {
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
    public void entry(byte[] row, byte[] column, double value) {}

    @Override
    public void id(byte[] id) {}
  }
}
