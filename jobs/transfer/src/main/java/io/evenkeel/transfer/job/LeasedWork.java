package io.evenkeel.transfer.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.ResultRegion;
import io.evenkeel.common.job.Work;
import java.util.Optional;

/**
 * Work that the job's client asks of the worker itself, once the master has leased it the task. A
 * unit is a byte.
 *
 * @param name of the file, or of the batch of files
 * @param shift what turns a byte's place in that into its place among all the job's bytes
 * @param extent all the job's bytes, as far as they are known
 */
public record LeasedWork(
    @JsonProperty("name") String name,
    @JsonProperty("shift") long shift,
    @JsonProperty("extent") long extent)
    implements Work {
  @Override
  public Optional<String> describe(Range range) {
    return Optional.of(name + ", bytes " + range.inWords());
  }

  @Override
  public Optional<ResultRegion> region(Range range) {
    Range shifted = new Range(range.from() + shift, range.to() + shift);
    return Optional.of(
        new ResultRegion("Blocks, file after file", ResultRegion.Unit.BYTES, shifted, extent));
  }
}
