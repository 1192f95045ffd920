package io.evenkeel.formats.spi;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the user has said about a command's tables. A format tells whatever is left open from the
 * file, and learns what each column is for from {@link ColumnRoles}.
 *
 * @param skippedLines at the top of a text, whatever they hold
 */
public record TableOptions(
    Optional<Boolean> header,
    Optional<Character> delimiter,
    Optional<Character> decimalMark,
    Optional<Quote> quote,
    long skippedLines,
    Missing missing,
    Columns columns) {

  public static final TableOptions NONE =
      new TableOptions(
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          0,
          Missing.REFUSE,
          Columns.NONE);

  /** {@code --quote}: how a text quotes its cells. */
  public enum Quote {
    /** A quotation mark is a character like any other. */
    @JsonProperty("none")
    NONE,
    /** A mark within quotes is doubled, as in RFC 4180. */
    @JsonProperty("double")
    DOUBLE,
    /** A mark within quotes follows a backslash, as Spark writes it. */
    @JsonProperty("backslash")
    BACKSLASH
  }

  /**
   * {@code --missing}: what a null, an empty cell, {@code \N}, {@code NA} or {@code NULL} becomes.
   * A missing id has no stand-in, so it is refused unless its row is dropped.
   */
  public enum Missing {
    @JsonProperty("refuse")
    REFUSE,
    @JsonProperty("nan")
    NAN,
    @JsonProperty("zero")
    ZERO,
    /** The row is left out, and counted in {@link ReadResult#droppedRows}. */
    @JsonProperty("drop")
    DROP
  }

  /**
   * The options that name columns. Each name may also be a column's number, counting from 1.
   *
   * @param ids {@code --id-column}, of which a table may have one
   * @param data {@code --columns}
   * @param dropped {@code --drop-columns}
   * @param entries each {@code --entries}: a row, a column and perhaps a value
   * @param idsOnly whether the table is a list of ids, so that no column is data
   */
  public record Columns(
      List<String> ids,
      List<String> data,
      List<String> dropped,
      List<List<String>> entries,
      boolean idsOnly) {
    public static final Columns NONE =
        new Columns(List.of(), List.of(), List.of(), List.of(), false);

    /** For a table whose first two columns are pairs of ids. */
    public static final Columns PAIRS = pairs(0);

    /** For a list of ids: the column named {@code id}, or else the first. */
    public static final Columns IDS = new Columns(List.of(), List.of(), List.of(), List.of(), true);

    public Columns {
      ids = List.copyOf(ids);
      data = List.copyOf(data);
      dropped = List.copyOf(dropped);
      entries = entries.stream().map(List::copyOf).toList();
      for (List<String> names : entries) {
        if (names.size() < 2 || names.size() > 3) {
          throw new BadInputException(
              "--entries cannot be '%s': expected ROW,COLUMN or ROW,COLUMN,VALUE."
                  .formatted(String.join(",", names)));
        }
      }
    }

    /**
     * Two neighbouring columns, from this one on. The marks tell them from columns named 1 or 2.
     */
    static Columns pairs(int first) {
      List<String> numbers = List.of("#" + (first + 1), "#" + (first + 2));
      return new Columns(List.of(), List.of(), List.of(), List.of(numbers), false);
    }

    /** Those of all four options, without the numbers and the empty name. */
    public List<String> names() {
      return Stream.concat(Stream.of(ids, data, dropped), entries.stream())
          .flatMap(List::stream)
          .filter(name -> !name.matches("(#?\\d+)?"))
          .toList();
    }
  }

  public TableOptions with(Columns other) {
    return new TableOptions(header, delimiter, decimalMark, quote, skippedLines, missing, other);
  }

  public TableOptions with(Quote other) {
    return new TableOptions(
        header, delimiter, decimalMark, Optional.of(other), skippedLines, missing, columns);
  }

  public TableOptions withDelimiter(char other) {
    return new TableOptions(
        header, Optional.of(other), decimalMark, quote, skippedLines, missing, columns);
  }

  /** The same with {@code --header}. */
  public TableOptions withHeader() {
    return new TableOptions(
        Optional.of(true), delimiter, decimalMark, quote, skippedLines, missing, columns);
  }

  public TableOptions with(Missing other) {
    return new TableOptions(header, delimiter, decimalMark, quote, skippedLines, other, columns);
  }
}
