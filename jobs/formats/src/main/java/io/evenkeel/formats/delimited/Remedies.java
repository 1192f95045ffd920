package io.evenkeel.formats.delimited;

import io.evenkeel.formats.spi.ColumnAdvice;
import io.evenkeel.formats.spi.TableOptions;
import io.evenkeel.formats.spi.TableOptions.Columns;
import io.evenkeel.formats.spi.TableOptions.Missing;
import io.evenkeel.formats.text.Preview;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Finds the options that get past a fault in the sample. Each is tried before it is advised. */
final class Remedies {
  /** A longer list of columns is no use in a message. */
  private static final int MAX_LISTED = 12;

  private static final String RARE_DELIMITERS = ":~^#@&/";

  private final LayoutTrial trial;
  private final TableSample sample;
  private final TableOptions options;
  private final BiPredicate<TableSample, TableOptions> works;
  private final List<RowProfile> rows;
  private final List<String> advice = new ArrayList<>();

  /** {@code works} tells whether a sample can be read with some options. */
  Remedies(
      LayoutTrial trial,
      TableSample sample,
      TableOptions options,
      BiPredicate<TableSample, TableOptions> works) {
    this.trial = trial;
    this.sample = sample;
    // A missing value has its own remedy, and should not hide another fault's.
    this.options = options.with(Missing.DROP);
    this.works = works;
    this.rows = trial.preamble().data();
  }

  /** Sentences that follow the fault's own, each after a space. */
  String of(SampleFault fault) {
    if (String.valueOf(fault.getMessage()).contains("--quote")) {
      // Any other remedy would only get past the quotes by leaving rows out.
      return "";
    }
    int cell = fault.column() - 1;
    if (isText(cell)) {
      forUnknownNames();
      forTextColumns();
    } else if (cell >= 0
        && cell < trial.names().size()
        && rows.size() > 1
        && rows.stream().allMatch(row -> row.kind(cell) == CellKind.EMPTY)) {
      offerToDrop(List.of(cell), "the column");
    }
    if (advice.isEmpty() && rows.stream().limit(1).anyMatch(row -> row.line.isAt(fault.line()))) {
      forFirstRows(cell);
    }
    if (advice.isEmpty() && options.delimiter().isEmpty()) {
      forDelimiter(fault.line());
    }
    if (advice.isEmpty() && options.quote().isEmpty() && fault.line().contains('"')) {
      for (TableOptions.Quote quote : TableOptions.Quote.values()) {
        if (advice.isEmpty()
            && !works.test(sample, options)
            && works.test(sample, options.with(quote))) {
          advice.add(
              "Its quotes can be read with --quote " + quote.name().toLowerCase(Locale.ROOT) + ".");
        }
      }
    }
    return advice.stream().map(sentence -> " " + sentence).reduce("", String::concat);
  }

  private void forTextColumns() {
    List<Integer> text = trial.layout().cells().data().filter(this::isText).boxed().toList();
    if (text.isEmpty() || text.size() > MAX_LISTED) {
      return;
    }
    ColumnAdvice columns = new ColumnAdvice("", trial.names());
    Columns given = options.columns();
    boolean pairs =
        trial.names().size() == 3
            && text.equals(List.of(0, 1))
            && (trial.preamble().header().isEmpty() || !isDistinct(0));
    if ((columns.looksLikeEntries() || pairs) && given.entries().isEmpty()) {
      String entries = columns.option(columns.entryCells());
      Columns asEntries =
          new Columns(
              given.ids(),
              given.data(),
              given.dropped(),
              List.of(words(List.of(), entries)),
              false);
      if (offer(
              asEntries,
              "If each line is an entry of a sparse matrix, add --entries " + entries + ".")
          && !pairs) {
        return;
      }
    }
    Optional<Integer> id =
        trial.layout().cells().hasIds()
            ? Optional.empty()
            : text.stream().filter(this::isDistinct).findFirst();
    if (id.isPresent()) {
      String column = columns.option(List.of(id.get()));
      String rest = columns.option(text.stream().filter(cell -> !cell.equals(id.get())).toList());
      offer(
          new Columns(
              words(given.ids(), column),
              given.data(),
              words(given.dropped(), rest),
              given.entries(),
              false),
          "If column %s names the rows, add --id-column %s%s."
              .formatted(id.get() + 1, column, rest.isEmpty() ? "" : " --drop-columns " + rest));
    }
    offerToDrop(text, "the text");
  }

  /** A misspelt name leaves its column among the data. */
  private void forUnknownNames() {
    List<String> unknown =
        options.columns().names().stream()
            .filter(name -> trial.names().stream().noneMatch(name::equalsIgnoreCase))
            .toList();
    if (!unknown.isEmpty()) {
      advice.add("The options name '%s', which is none of its columns.".formatted(unknown.get(0)));
    }
  }

  private void offerToDrop(List<Integer> cells, String what) {
    String list = new ColumnAdvice("", trial.names()).option(cells);
    Columns given = options.columns();
    offer(
        new Columns(
            given.ids(), given.data(), words(given.dropped(), list), given.entries(), false),
        "To leave out %s, add --drop-columns %s.".formatted(what, list));
  }

  /** Rare delimiters are not guessed, since they occur within ids and times. */
  private void forDelimiter(Preview.Line line) {
    RARE_DELIMITERS
        .chars()
        .mapToObj(character -> (char) character)
        .filter(line::contains)
        .filter(delimiter -> !line.text().contains("::"))
        .filter(delimiter -> works.test(sample, options.withDelimiter(delimiter)))
        .findFirst()
        .ifPresent(
            delimiter ->
                advice.add(
                    "If '%1$s' divides the cells, add --delimiter '%1$s'.".formatted(delimiter)));
  }

  private void forFirstRows(int faultyCell) {
    RowProfile first = rows.get(0);
    Optional<RowProfile> header = trial.preamble().header();
    int usualCells = rows.get(rows.size() - 1).cells;
    if (header.isPresent() && first.hasNumbers() && first.cells == usualCells) {
      if (first.cells != trial.names().size() && canSkipTo(header.get().lastLine)) {
        advice.add(
            "To read the rows without the header, add --skip-rows "
                + header.get().lastLine.number()
                + ".");
      }
      return;
    }
    // A row of numbers with a gap is no header, though --header would get past it.
    boolean mayBeNames =
        first.count(kind -> kind == CellKind.INTEGER || kind == CellKind.DECIMAL) == 0
            || (faultyCell >= 0 && first.kind(faultyCell) == CellKind.NAME)
            || (faultyCell == 0 && first.first.isEmpty());
    if (header.isEmpty()
        && mayBeNames
        && options.header().isEmpty()
        && rows.size() > 1
        && works.test(sample, options.withHeader())) {
      advice.add("If the line is a header, add --header.");
    }
    // Details above a header hold numbers too, so each row is tried as the last to be skipped.
    for (RowProfile last : rows.subList(0, Math.min(rows.size() - 1, MAX_LISTED))) {
      if (last.hasNumbers() && !last.isDetail() && last.cells == usualCells) {
        return;
      }
      Preview.Line line = last.lastLine;
      if (canSkipTo(line)) {
        advice.add(
            (last == first
                    ? "If the line is not data, such as a title or units, "
                    : "If no line up to line " + line.number() + " is data, ")
                + "add --skip-rows "
                + line.number()
                + ".");
        return;
      }
    }
  }

  private boolean canSkipTo(Preview.Line line) {
    return line.file() == sample.lines().get(0).file()
        && works.test(sample.skippingTo(line), options);
  }

  private boolean offer(Columns columns, String sentence) {
    return works.test(sample, options.with(columns)) && advice.add(sentence);
  }

  private boolean isText(int cell) {
    return cell >= 0
        && CellSniffer.isMostly(rows, cell, CellKind::isText)
        && CellFaults.otherNotation(rows.get(0).text(cell)).isEmpty();
  }

  private boolean isDistinct(int cell) {
    return rows.stream().map(row -> row.text(cell)).distinct().count() == rows.size();
  }

  private static List<String> words(List<String> given, String more) {
    return Stream.concat(given.stream(), Stream.of(more.split(",")).filter(word -> !word.isEmpty()))
        .toList();
  }
}
