package io.evenkeel.matrix.join;

import io.evenkeel.formats.matrix.RowIds;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.OperatorOutput;
import java.util.stream.Stream;

/** A list of ids, as an operator's output. */
public record IdList(RowIds ids) implements OperatorOutput {
  /** Those of a matrix's rows, or else their numbers from 0. */
  public static IdList ofRows(MatrixHandle matrix) {
    RowIds ids = matrix.ids().rows();
    return new IdList(ids == null ? RowIds.numbers(matrix.shape().rows()) : ids);
  }

  @Override
  public Stream<String> workingFiles() {
    return new MatrixHandle.Ids(ids, null).workingFiles();
  }
}
