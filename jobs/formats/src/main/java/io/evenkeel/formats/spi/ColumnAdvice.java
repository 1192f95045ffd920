package io.evenkeel.formats.spi;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What the names of a table's columns suggest about the options that its owner meant. */
public record ColumnAdvice(String table, List<String> names) {
  private static final Pattern ID =
      Pattern.compile("(?i:(.*[-_. ])?id|(user|item|doc|row|movie)id)|.*[a-z\\d](Id|ID)");
  private static final Pattern AXIS =
      Pattern.compile(
          "(?i)user|customer|item|product|movie|query|match|doc|term|row|col|column|i|j|src|dst|source|target|from|to");
  private static final Pattern PLAIN_WORD = Pattern.compile("[A-Za-z_][\\w.-]*");

  /** A row, a column, a value, and perhaps a rank or a time. */
  private static final int MAX_ENTRY_CELLS = 4;

  public static boolean namesId(String name) {
    return ID.matcher(name).matches();
  }

  /** Whether it is a usual name for the row or the column of an entry. */
  public static boolean namesAxis(String name) {
    return namesId(name) || AXIS.matcher(name).matches();
  }

  /** A warning, if these cells of data seem to hold ids. */
  public Optional<String> aboutData(List<Integer> data, boolean hasIds) {
    if (data.contains(1) && looksLikeEntries()) {
      return Optional.of(
          "%s has the columns of a list of entries, but is read as a dense matrix. If each line is an entry, add --entries %s."
              .formatted(table, option(entryCells())));
    }
    List<Integer> ids =
        data.stream().filter(cell -> namesId(names.get(cell))).limit(MAX_ENTRY_CELLS).toList();
    if (ids.isEmpty()) {
      return Optional.empty();
    }
    String drop =
        "To leave %s out, add --drop-columns %s."
            .formatted(ids.size() == 1 ? "it" : "such columns", option(ids));
    return Optional.of(
        "Column %s of %s is named %s, but is read as data. %s"
            .formatted(
                ids.get(0) + 1,
                table,
                names.get(ids.get(0)),
                hasIds
                    ? drop
                    : "If it names the rows, add --id-column %s. %s"
                        .formatted(option(ids.subList(0, 1)), drop)));
  }

  public boolean looksLikeEntries() {
    return names.size() >= 2
        && names.size() <= MAX_ENTRY_CELLS
        && namesAxis(names.get(0))
        && namesAxis(names.get(1));
  }

  /** Those of {@code --entries}, if the table is a list of entries. */
  public List<Integer> entryCells() {
    boolean ranked = names.size() == MAX_ENTRY_CELLS && names.get(2).equals("rank");
    return names.size() == 2 ? List.of(0, 1) : List.of(0, 1, ranked ? 3 : 2);
  }

  /** Cells as an option takes them: by name, unless that is ambiguous or needs a shell's quotes. */
  public String option(List<Integer> cells) {
    return cells.stream().map(this::word).collect(Collectors.joining(","));
  }

  private String word(int cell) {
    String name = names.get(cell);
    boolean usable =
        PLAIN_WORD.matcher(name).matches() && names.indexOf(name) == names.lastIndexOf(name);
    return usable ? name : Integer.toString(cell + 1);
  }
}
