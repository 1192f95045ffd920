package io.evenkeel.formats.array;

import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.spi.ColumnNames;
import io.evenkeel.formats.spi.ColumnRoles;
import io.evenkeel.formats.spi.Input;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * The names of the array that is an input's data, and of any that holds its ids.
 *
 * @param file the part that they were chosen in
 */
record ArrayChoice(String file, String data, Optional<String> ids) {
  static ArrayChoice of(NamedArrays file, Input input) throws IOException {
    List<String> arrays = file.arrays();
    if (arrays.isEmpty()) {
      throw new BadInputException(file.name() + " holds no array. Save the matrix again.");
    }
    if (arrays.size() == 1) {
      // A column's number is then meant for another input.
      if (input.options().columns().data().stream().anyMatch(arrays.get(0)::equalsIgnoreCase)) {
        input.notices().columns(input.name(), arrays);
      }
      return new ArrayChoice(file.name(), arrays.get(0), Optional.empty());
    }
    ColumnRoles roles = ColumnRoles.resolve(input.name(), arrays, input.options(), input.notices());
    List<Integer> data = roles.dataOr(array -> true);
    if (data.size() != 1) {
      throw new BadInputException(
          "%s holds the arrays %s, %s"
              .formatted(
                  file.name(),
                  new ColumnNames(file.name(), arrays).quoted(),
                  remedy(roles, input)));
    }
    return new ArrayChoice(
        file.name(),
        arrays.get(data.get(0)),
        roles.id().stream().mapToObj(arrays::get).findFirst());
  }

  ArrayFile in(NamedArrays part) throws IOException {
    ArrayFile matrix = part.matrix(find(part, data));
    return ids.isEmpty()
        ? matrix
        : new ArrayFile(matrix.segment(), matrix.layout(), part.ids(find(part, ids.get())));
  }

  /** The shards of a model are no parts of one matrix, though their tensors may be as wide. */
  private String find(NamedArrays part, String array) throws IOException {
    ColumnNames names = new ColumnNames(part.name(), part.arrays());
    int found =
        names
            .named(array)
            .orElseThrow(
                () ->
                    new BadInputException(
                        "%s has the array '%s', but %s does not. Parts must have the same arrays: name one file, or a glob of those that do."
                            .formatted(file, array, part.name())));
    return names.names().get(found);
  }

  private static String remedy(ColumnRoles roles, Input input) {
    if (roles.entries().isPresent() || input.options().columns().idsOnly()) {
      return "which can be read only as a matrix. Save these ids as a table.";
    }
    return roles.data().isPresent()
        ? "and --columns may name only one of them. To use two in a job, first `convert` one to a"
            + " file of its own."
        : "and one must be the matrix. Name that one with --columns, and any ids with --id-column.";
  }
}
