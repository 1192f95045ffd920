package io.evenkeel.matrix.search.match;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.OperatorOutput;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pairs that may not match, whatever their scores.
 *
 * @param excluded each has a row for each query, and an entry for each corpus row that it may not
 *     match
 * @param allowed has a row for each corpus row, which is empty unless that may match; or null for
 *     all
 * @param excludeDiagonal whether no query may match the corpus row with its own number
 * @param uniquePairs in a search of a table against itself, whether a pair is listed only under its
 *     earlier row. It is then excluded by an entry in either order, and is listed under the later
 *     row if only the earlier one is allowed
 */
public record Restrictions(
    @JsonProperty("excluded") List<SparseMatrix> excluded,
    @JsonProperty("allowed") @Nullable SparseMatrix allowed,
    @JsonProperty("excludeDiagonal") boolean excludeDiagonal,
    @JsonProperty("uniquePairs") boolean uniquePairs)
    implements OperatorOutput {

  public Restrictions {
    excluded = List.copyOf(excluded);
  }

  @Override
  public Stream<String> workingFiles() {
    return Stream.concat(excluded.stream(), Stream.ofNullable(allowed))
        .flatMap(matrix -> new MatrixHandle.Sparse(matrix, MatrixHandle.Ids.NONE).workingFiles());
  }
}
