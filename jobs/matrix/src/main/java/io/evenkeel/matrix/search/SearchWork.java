package io.evenkeel.matrix.search;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.ResultRegion;
import io.evenkeel.common.job.Work;
import java.net.URI;
import java.util.Optional;

/**
 * Finds the matches within a {@link Division}'s cells.
 *
 * @param directory where the attempts write
 */
public record SearchWork(
    @JsonProperty("spec") SearchSpec spec,
    @JsonProperty("division") Division division,
    @JsonProperty("memory") SearchMemory memory,
    @JsonProperty("directory") URI directory)
    implements Work {

  @Override
  public Optional<String> describe(Range range) {
    Division.Cell cell = division.cell(range, spec);
    return Optional.of(
        "rows "
            + cell.queries().inWords()
            + (division instanceof Division.ByQueries
                ? ""
                : " against " + cell.corpus().inWords()));
  }

  @Override
  public Optional<ResultRegion> region(Range range) {
    if (division instanceof Division.Triangle) {
      return Optional.empty();
    }
    return Optional.of(
        division instanceof Division.ByQueries
            ? new ResultRegion(
                "Rows of the result", ResultRegion.Unit.ROWS, range, spec.queries().rows())
            : new ResultRegion(
                "Rows of the corpus", ResultRegion.Unit.ROWS, range, spec.corpus().rows()));
  }
}
