package io.evenkeel.formats.text;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import java.net.URI;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The formats that are written. */
public enum Notation {
  @JsonProperty("NPY")
  NPY(".npy", ' '),
  @JsonProperty("MARKET")
  MARKET(".mtx", ' '),
  @JsonProperty("CSV")
  CSV(".csv", ','),
  @JsonProperty("TSV")
  TSV(".tsv", '\t');

  private final String extension;
  private final char delimiter;

  Notation(String extension, char delimiter) {
    this.extension = extension;
    this.delimiter = delimiter;
  }

  /**
   * The one that an output's name asks for.
   *
   * @throws BadInputException if it asks for none
   */
  public static Notation of(URI path) {
    String name = FileSystems.display(path);
    return ofName(name)
        .orElseThrow(
            () ->
                new BadInputException(
                    name
                        + " does not say which format to write. Its name must end in .npy, .mtx,"
                        + " .csv or .tsv, and then perhaps .gz."));
  }

  /** By a file's extension, before any {@code .gz}. */
  static Optional<Notation> ofName(String name) {
    String plain = name.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    return Stream.of(values()).filter(notation -> plain.endsWith(notation.extension)).findFirst();
  }

  public char delimiter() {
    return delimiter;
  }

  public boolean isTable() {
    return this == CSV || this == TSV;
  }
}
