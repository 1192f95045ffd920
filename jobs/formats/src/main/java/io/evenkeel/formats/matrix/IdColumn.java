package io.evenkeel.formats.matrix;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * A table's column of ids.
 *
 * @param name empty if it has none
 */
public record IdColumn(@JsonProperty("name") String name, @JsonProperty("type") IdType type) {
  public static IdColumn ofText(String name) {
    return new IdColumn(name, IdType.STRING);
  }
}
