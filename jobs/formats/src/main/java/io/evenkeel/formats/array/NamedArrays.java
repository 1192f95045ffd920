package io.evenkeel.formats.array;

import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.spi.ColumnNames;
import io.evenkeel.formats.spi.ColumnRoles;
import io.evenkeel.formats.spi.Input;
import java.io.IOException;
import java.util.List;

/** A file of several arrays, among which the options choose as among a table's columns. */
public interface NamedArrays {
  /** The file, for messages. */
  String name();

  /** In the file's order. */
  List<String> arrays() throws IOException;

  ArrayPart matrix(String array) throws IOException;

  IdArray ids(String array) throws IOException;

  /**
   * The one array that is data, with any ids.
   *
   * @throws BadInputException if the options leave none, or several
   */
  default ArrayPart choose(Input input) throws IOException {
    List<String> arrays = arrays();
    if (arrays.isEmpty()) {
      throw new BadInputException(name() + " holds no array. Save the matrix again.");
    }
    if (arrays.size() == 1) {
      // A column's number is then meant for another input.
      if (input.options().columns().data().stream().anyMatch(arrays.get(0)::equalsIgnoreCase)) {
        input.notices().columns(input.name(), arrays);
      }
      return matrix(arrays.get(0));
    }
    ColumnRoles roles = ColumnRoles.resolve(input.name(), arrays, input.options(), input.notices());
    List<Integer> data = roles.dataOr(array -> true);
    if (data.size() != 1) {
      String remedy =
          roles.entries().isPresent() || input.options().columns().idsOnly()
              ? "which can be read only as a matrix. Save these ids as a table."
              : "and one must be the matrix. Name that one with --columns, and any ids with"
                  + " --id-column.";
      throw new BadInputException(
          "%s holds the arrays %s, %s"
              .formatted(name(), new ColumnNames(name(), arrays).quoted(), remedy));
    }
    ArrayPart matrix = matrix(arrays.get(data.get(0)));
    return roles.id().isEmpty()
        ? matrix
        : new ArrayPart(matrix.segment(), matrix.layout(), ids(arrays.get(roles.id().getAsInt())));
  }
}
