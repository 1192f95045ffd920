package io.evenkeel.matrix.write;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.FileFormats;
import io.evenkeel.formats.spi.OutputFormat;
import java.util.List;
import java.util.Set;

/**
 * What the user has said about the names of an output's columns.
 *
 * @param names {@code --names}, or empty for the usual ones
 * @param header false for {@code --no-output-header}
 */
public record OutputNames(
    @JsonProperty("names") List<String> names, @JsonProperty("header") boolean header) {
  public static final OutputNames DEFAULT = new OutputNames(List.of(), true);

  public OutputNames {
    names = List.copyOf(names);
    if (names.contains("") || Set.copyOf(names).size() < names.size()) {
      throw new BadInputException(
          "--names cannot be '%s': each column needs a name of its own."
              .formatted(String.join(",", names)));
    }
  }

  /** Refuses names for a format that has no place for them. */
  public void checkHeldBy(OutputFormat format) {
    if (!names.isEmpty() && !format.has(Encoder.Trait.IDS)) {
      throw new BadInputException(
          "A %s file has no names for its columns. Leave --names out, or write a %s file."
              .formatted(
                  format.extension(),
                  FileFormats.writableExtensions(encoder -> encoder.has(Encoder.Trait.IDS))));
    }
  }

  /** The user's names in place of these, if there are any. */
  List<String> or(List<String> usual) {
    if (names.isEmpty()) {
      return usual;
    }
    checkCount(usual.size(), String.join(", ", usual));
    return names;
  }

  /** {@code columns} says in words which the output has. */
  void checkCount(long count, String columns) {
    if (names.size() != count) {
      throw new BadInputException(
          "--names gives %s, but the output has %s: %s."
              .formatted(
                  Quantities.count(names.size(), "name"),
                  Quantities.count(count, "column"),
                  columns));
    }
  }
}
