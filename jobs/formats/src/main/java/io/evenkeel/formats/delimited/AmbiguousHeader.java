package io.evenkeel.formats.delimited;

import io.evenkeel.formats.spi.ColumnAdvice;
import io.evenkeel.formats.spi.Notices;
import java.util.List;
import java.util.function.Predicate;

/**
 * Judges a first row that would be as valid as data as it would as a header, and tells the user
 * which option settles it.
 *
 * @param place names its line, as in "Line 1 of a.csv"
 */
record AmbiguousHeader(RowProfile row, List<RowProfile> below, String place, Notices notices) {
  private static final String AS_HEADER =
      ", and is taken for a header. If it is data, add --no-header.";
  private static final String AS_DATA = ", and is read as data. If it is a header, add --header.";

  /** In a table of ids alone, only the words themselves can tell a header. */
  boolean namesIds(List<Integer> idCells) {
    Predicate<String> namesId =
        idCells.size() == 1 ? ColumnAdvice::namesId : ColumnAdvice::namesAxis;
    boolean aboveNumbers =
        !row.hasNumbers() && below.stream().limit(1).anyMatch(RowProfile::hasNumbers);
    boolean names =
        idCells.stream().map(row::text).allMatch(namesId)
            || (!row.hasNumbers() && row.texts().stream().filter(namesId).count() >= idCells.size())
            || (aboveNumbers && row.texts().stream().anyMatch(ColumnAdvice::namesAxis));
    if (names) {
      notices.warn(sentence(AS_HEADER));
    } else if (aboveNumbers) {
      notices.warn(sentence(AS_DATA));
    } else if (!row.hasNumbers()) {
      notices.say(sentence(AS_DATA));
    }
    return names;
  }

  /** Whether its numbers name the columns, as years do, or pandas' 0, 1, 2. */
  boolean numbersColumns(boolean resemblesNextId) {
    boolean labels = row.countsFromZeroAt(1) || row.listsYears();
    if (row.unnamedAtStart() > 0 || row.first.equalsIgnoreCase("id")) {
      if (labels && (row.width < 4 || !row.countsFromZeroAt(1))) {
        notices.warn(sentence(AS_HEADER));
      } else if (!labels && (row.unnamedAtStart() == 0 || row.firstIsQuoted)) {
        notices.warn(sentence(AS_DATA));
      }
      return labels || (row.unnamedAtStart() > 1 && row.countsFromZeroAt(row.unnamedAtStart()));
    }
    if (labels && row.width > 2 && row.kind(0) == CellKind.NAME && !resemblesNextId) {
      notices.warn(sentence(AS_DATA));
    }
    return row.countsFromZeroAt(0) && !below.isEmpty() && isPandasHeader();
  }

  /** Pandas writes 0,1,2 above a frame of floats, but gives each float a point. */
  private boolean isPandasHeader() {
    boolean repeated =
        below.stream().anyMatch(other -> other.line.offset() == 0 && other.countsFromZeroAt(0));
    if (!repeated && below.stream().anyMatch(other -> other.count(CellKind.INTEGER::equals) > 0)) {
      if (row.width > 1) {
        notices.warn(sentence(" and is read as data. If it numbers the columns, add --header."));
      }
      return false;
    }
    if (row.width < 3) {
      throw new SampleFault(
          row.line,
          0,
          row.line.quoted()
              + " could be data, or the numbers that pandas gives to columns. Add --no-header or"
              + " --header.");
    }
    notices.warn(sentence(", as pandas numbers columns. If it is data, add --no-header."));
    return true;
  }

  private String sentence(String ending) {
    return place + " is " + row.line.quoted() + ending;
  }
}
