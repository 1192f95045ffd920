package io.evenkeel.matrix.join;

import io.evenkeel.formats.matrix.RowIds;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.OperatorOutput;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * For each id of a list, the places of its equals in another.
 *
 * @param matrix has a row for each id, with an entry of 1 in the column of each match
 * @param firstRow that of the list's first id, where several lists share the matrix
 * @param targets the ids of its columns, if the join made them
 */
public record IdMatches(SparseMatrix matrix, long firstRow, @Nullable RowIds targets)
    implements OperatorOutput {
  @Override
  public Stream<String> workingFiles() {
    return new MatrixHandle.Sparse(matrix, new MatrixHandle.Ids(null, targets)).workingFiles();
  }
}
