package io.evenkeel.matrix.load;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Work;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.spi.InputSplit;
import java.net.URI;
import java.util.Optional;

/**
 * Reads a split into working files. A dense matrix becomes bare values, and a sparse one sorted
 * runs or, if its entries have ids, {@link EntryBlocks}.
 *
 * @param transposed whether to swap the rows and columns of a sparse matrix
 * @param directory holds each attempt's part, under the attempt's id
 */
record ParseWork(
    @JsonProperty("split") InputSplit split,
    @JsonProperty("type") ElementType type,
    @JsonProperty("transposed") boolean transposed,
    @JsonProperty("directory") URI directory)
    implements Work {

  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("parsing " + split.describe(range));
  }
}
