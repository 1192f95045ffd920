package io.evenkeel.matrix.shuffle;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Work;
import io.evenkeel.formats.io.PartedFile;
import io.evenkeel.formats.matrix.ElementType;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/**
 * Merges sorted runs into the rows of a sparse matrix. A unit is a band of rows.
 *
 * @param parts those of the runs that are not empty
 * @param bands the first row of each, and then the number of rows
 */
public record MergeEntriesWork(
    @JsonProperty("runs") PartedFile runs,
    @JsonProperty("parts") List<MergeInput> parts,
    @JsonProperty("bands") List<Long> bands,
    @JsonProperty("type") ElementType type,
    @JsonProperty("directory") URI directory)
    implements Work {
  /** The runs of one attempt, which counted from this row and column. */
  public record MergeInput(
      @JsonProperty("entries") long entries,
      @JsonProperty("firstRow") int firstRow,
      @JsonProperty("firstColumn") int firstColumn) {}

  Range rows(Range units) {
    return new Range(bands.get((int) units.from()), bands.get((int) units.to()));
  }

  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("merging rows " + rows(range).inWords());
  }
}
