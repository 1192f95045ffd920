package io.evenkeel.matrix.search;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.graph.OperatorOutput;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Restrictions;
import java.util.stream.Stream;

/**
 * A search among tables that are ready in binary form, a vector a row. Its result is a sparse
 * matrix with a row for each query and a column for each corpus row.
 *
 * @param int8 whether the rough product may be in 8 bits
 */
public record SearchSpec(
    @JsonProperty("queries") Factor queries,
    @JsonProperty("corpus") Factor corpus,
    @JsonProperty("criteria") Criteria criteria,
    @JsonProperty("restrictions") Restrictions restrictions,
    @JsonProperty("int8") boolean int8)
    implements OperatorOutput {
  public SearchSpec {
    if (queries.columns() != corpus.columns()) {
      throw new IllegalArgumentException("The tables do not fit: " + queries + ", " + corpus);
    }
    if (Math.max(queries.rows(), corpus.rows()) > SparseMatrix.MAX_LENGTH) {
      throw new BadInputException(
          "The product is too large: %s is past the limit of %s rows or columns for a list of entries."
              .formatted(
                  Shape.of(queries.rows(), corpus.rows()),
                  Quantities.number(SparseMatrix.MAX_LENGTH)));
    }
  }

  @Override
  public Stream<String> workingFiles() {
    return Stream.of(queries, corpus, restrictions).flatMap(OperatorOutput::workingFiles);
  }

  long dimension() {
    return queries.columns();
  }

  /** The result's entries, taking each query to have one if only a threshold is given. */
  long expectedMatches() {
    return queries.rows() * Math.min(corpus.rows(), Math.max(1, criteria.topK()));
  }
}
