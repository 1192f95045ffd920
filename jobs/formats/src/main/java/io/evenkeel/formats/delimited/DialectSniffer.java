package io.evenkeel.formats.delimited;

import io.evenkeel.formats.delimited.Dialect.Basis;
import io.evenkeel.formats.spi.TableOptions;
import io.evenkeel.formats.spi.TableOptions.Quote;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Tells a table's delimiter and its way of quoting from its first lines. */
final class DialectSniffer {
  /** Of those that fit equally well, the first is taken: the later ones occur within cells. */
  private static final List<Character> DELIMITERS = List.of('\t', ';', '|', ',', ' ');

  /**
   * The sample in a dialect, whose decimal mark is still to be told.
   *
   * @param alternative another delimiter that also gives rows of numbers
   */
  record Rows(Dialect dialect, List<RowProfile> rows, Optional<Character> alternative) {}

  /** How well a delimiter divides the sample. */
  private record Fit(char delimiter, boolean givesNumbers, long alikeRows) {}

  private final TableSample sample;
  private final TableOptions options;
  private final boolean plainQuotes;

  /** With {@code plainQuotes}, a quotation mark is taken for a character like any other. */
  DialectSniffer(TableSample sample, TableOptions options, boolean plainQuotes) {
    this.sample = sample;
    this.options = options;
    this.plainQuotes = plainQuotes;
  }

  /** {@code namedAsTable} tells whether the file's name says that it has columns. */
  Rows sniff(boolean namedAsTable) {
    Optional<Character> known = options.delimiter().or(sample::declaredDelimiter);
    if (known.isPresent()) {
      return rows(known.get(), Optional.empty());
    }
    if (sample.contains(Dialect.HIVE_DELIMITER) || sample.contains(Dialect.HIVE_ARRAY_SEPARATOR)) {
      return rows(Dialect.HIVE_DELIMITER, Optional.empty());
    }
    if (options.columns().idsOnly() && !namedAsTable) {
      return rows(Dialect.NO_DELIMITER, Optional.empty());
    }
    List<Fit> fits = new ArrayList<>();
    DELIMITERS.stream()
        .filter(this::isPossible)
        .forEach(delimiter -> fit(delimiter).ifPresent(fits::add));
    fits.sort(
        Comparator.comparing((Fit fit) -> !fit.givesNumbers())
            .thenComparing(fit -> fit.delimiter() == ' ')
            .thenComparing(fit -> -fit.alikeRows()));
    if (fits.isEmpty()) {
      return rows(isPossibleComma() ? ',' : ';', Optional.empty());
    }
    return rows(
        fits.get(0).delimiter(),
        fits.stream()
            .skip(1)
            .filter(fit -> fit.givesNumbers() && fit.delimiter() != ' ')
            .map(Fit::delimiter)
            .findFirst());
  }

  private boolean isPossible(char delimiter) {
    return sample.contains(delimiter)
        && (delimiter != ',' || isPossibleComma())
        && (delimiter != ' ' || !options.columns().idsOnly());
  }

  /** Without quotes, a comma that the user calls the decimal mark divides nothing. */
  private boolean isPossibleComma() {
    return !options.decimalMark().equals(Optional.of(','))
        || (!sample.lines().isEmpty()
            && sample.lines().get(sample.lines().size() - 1).contains('"'));
  }

  /** Judges by the rows that hold digits, since a title can hold anything. */
  private Optional<Fit> fit(char delimiter) {
    List<RowProfile> rows = RowProfile.of(sample.lines(), dialect(delimiter));
    List<RowProfile> withDigits = rows.stream().filter(DialectSniffer::hasDigit).toList();
    List<RowProfile> evidence = withDigits.isEmpty() ? rows : withDigits;
    Function<RowProfile, Integer> cells = row -> delimiter == ' ' ? row.width : row.cells;
    long divided = evidence.stream().filter(row -> cells.apply(row) > 1).count();
    boolean lastIsDivided = divided > 0 && cells.apply(evidence.get(evidence.size() - 1)) > 1;
    if (2 * divided < evidence.size() + (lastIsDivided ? 0 : 1)) {
      return Optional.empty();
    }
    long withNumbers = evidence.stream().filter(RowProfile::hasNumbers).count();
    long alike =
        rows.stream()
            .map(cells)
            .filter(count -> count > 1)
            .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()))
            .values()
            .stream()
            .max(Long::compare)
            .orElse(0L);
    // Ids often hold a space and a number, and a table of ids alone needs no numbers.
    boolean needsNumbers =
        !options.columns().idsOnly()
            && options.columns().entries().stream().noneMatch(names -> names.size() == 2);
    return Optional.of(
        new Fit(delimiter, needsNumbers && 2 * withNumbers >= evidence.size(), alike));
  }

  private Rows rows(char delimiter, Optional<Character> alternative) {
    Dialect dialect = dialect(delimiter);
    List<RowProfile> rows = RowProfile.of(sample.lines(), dialect);
    if (dialect.quoteBasis() == Basis.ASSUMED && dialect.quote() == Quote.DOUBLE) {
      if (rows.stream()
          .anyMatch(row -> row.quote == Quote.BACKSLASH && row.hasQuotedCell(text -> true))) {
        dialect = dialect.withQuote(Quote.BACKSLASH, Basis.SEEN);
      } else if (rows.stream().anyMatch(row -> row.hasQuotedCell(text -> text.contains("\"\"")))) {
        dialect = dialect.withQuote(Quote.DOUBLE, Basis.SEEN);
      }
    }
    return new Rows(dialect, rows, alternative);
  }

  /** Hive never quotes, and those who quote between spaces do so from the first row on. */
  private Dialect dialect(char delimiter) {
    Dialect quoting = new Dialect(delimiter, '.', Quote.DOUBLE, Basis.ASSUMED);
    if (options.quote().isPresent()) {
      return quoting.withQuote(options.quote().get(), Basis.GIVEN);
    }
    boolean unquoted =
        plainQuotes || !quoting.mayBePadded() || (delimiter == ' ' && !sample.contains('"'));
    return unquoted ? quoting.withQuote(Quote.NONE, Basis.ASSUMED) : quoting;
  }

  private static boolean hasDigit(RowProfile row) {
    return row.hasNumbers() || row.line.text().chars().anyMatch(c -> c >= '0' && c <= '9');
  }
}
