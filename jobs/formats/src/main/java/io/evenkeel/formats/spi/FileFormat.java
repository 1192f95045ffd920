package io.evenkeel.formats.spi;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A file format of matrices and tables. An implementation has a package of its own, and a line in
 * {@code META-INF/services/io.evenkeel.formats.spi.FileFormat}.
 */
public interface FileFormat {
  /** How a format recognises its files. Formats probe an input in this order. */
  enum Detection {
    /** By magic bytes or by the file's name. */
    SIGNATURE,
    /** By the first lines of a text. */
    FIRST_LINES,
    /** It takes whatever no other format did. */
    FALLBACK
  }

  default Detection detection() {
    return Detection.SIGNATURE;
  }

  /** In lower case and with the dot, such as {@code .csv}. */
  List<String> extensions();

  /** Its {@link Source}, {@link InputSplit} and other descriptors, by their kinds in JSON. */
  Map<String, Class<?>> descriptors();

  /**
   * Reads as little of an input as gives its shape. This runs in the client.
   *
   * @return empty if the input is in another format
   * @throws BadInputException if it is in this format, but faulty
   */
  Optional<Source> probe(Input input) throws IOException;

  /** How to write a file with one of its extensions, or empty if the format is only read. */
  default Optional<Encoder> encoder(String extension) {
    return Optional.empty();
  }
}
