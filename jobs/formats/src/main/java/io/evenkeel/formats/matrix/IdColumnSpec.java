package io.evenkeel.formats.matrix;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * A table's column of ids.
 *
 * @param name empty if it has none
 */
public record IdColumnSpec(@JsonProperty("name") String name, @JsonProperty("type") IdType type) {
  public static IdColumnSpec ofText(String name) {
    return new IdColumnSpec(name, IdType.STRING);
  }
}
