package io.evenkeel.formats.parquet;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.evenkeel.formats.parquet.page.ParquetException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The index of a DataFrame that pandas saved, from the footer's key {@code pandas}.
 *
 * @param stored the columns that hold its levels
 * @param counter present instead, if it is a range
 */
record PandasIndex(List<String> stored, Optional<Column.Counter> counter) {
  /** The name of the column, for an index that has none. */
  static final String UNNAMED = "__index_level_0__";

  /** Python writes NaN as a bare word. */
  private static final ObjectMapper PYTHON_JSON =
      JsonMapper.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  private static final PandasIndex NONE = new PandasIndex(List.of(), Optional.empty());

  /** {@code json} is empty if pandas did not write the file. */
  static PandasIndex parse(String json, long rows) throws ParquetException {
    if (json.isEmpty()) {
      return NONE;
    }
    List<String> stored = new ArrayList<>();
    for (JsonNode level : levels(json)) {
      long start = level.path("start").asLong();
      long step = level.path("step").asLong();
      if (level.isTextual()) {
        stored.add(level.asText());
      } else if (step != 0 && -Math.floorDiv(start - level.path("stop").asLong(), step) == rows) {
        // A range of another length outlived a change to the table, and pandas ignores it too.
        String name = level.path("name").asText(UNNAMED);
        return new PandasIndex(List.of(), Optional.of(new Column.Counter(name, start, step)));
      }
    }
    return new PandasIndex(stored, Optional.empty());
  }

  /** Its counter, unless that only numbers the rows from 0, as every new DataFrame's does. */
  Optional<Column.Counter> chosenCounter() {
    return counter.filter(range -> !range.equals(new Column.Counter(UNNAMED, 0, 1)));
  }

  List<String> names() {
    return chosenCounter().map(range -> List.of(range.name())).orElse(stored);
  }

  private static JsonNode levels(String json) throws ParquetException {
    try {
      return PYTHON_JSON.readTree(json).path("index_columns");
    } catch (IOException e) {
      throw ParquetException.damaged("what its footer says of pandas' index is not JSON");
    }
  }
}
