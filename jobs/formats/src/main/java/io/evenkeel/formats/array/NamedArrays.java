package io.evenkeel.formats.array;

import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.spi.Input;
import java.io.IOException;
import java.util.List;

/** A file of several arrays, among which the options choose as among a table's columns. */
public interface NamedArrays {
  /** The file, for messages. */
  String name();

  /** In the file's order. */
  List<String> arrays() throws IOException;

  ArrayFile matrix(String array) throws IOException;

  IdArray ids(String array) throws IOException;

  /** Opens one file of a format. */
  interface Opener {
    NamedArrays open(PinnedFile file) throws IOException;
  }

  /**
   * The array that the options choose in an input's first file, and those of the same name in the
   * others.
   *
   * @throws BadInputException if the options leave none or several, or a part lacks it
   */
  static ArraySource source(Input input, Opener opener) throws IOException {
    NamedArrays first = opener.open(input.firstPart());
    ArrayChoice choice = ArrayChoice.of(first, input);
    return ArraySource.of(
        input, file -> choice.in(file.equals(input.firstPart()) ? first : opener.open(file)));
  }
}
