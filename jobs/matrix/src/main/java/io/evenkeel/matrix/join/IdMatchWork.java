package io.evenkeel.matrix.join;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.formats.io.PartedFile;
import io.evenkeel.formats.matrix.IdWriter;
import io.evenkeel.matrix.shuffle.RunSorter;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Merges runs of keys, and writes an entry for each match. A unit is a range of keys.
 *
 * @param bounds the first key of each range, in hexadecimal
 * @param rightCount the ids of the right list, whose places come before the left's
 */
record IdMatchWork(
    @JsonProperty("mode") Mode mode,
    @JsonProperty("keys") IdKeys keys,
    @JsonProperty("file") PartedFile file,
    @JsonProperty("runs") List<KeyRun> runs,
    @JsonProperty("bounds") List<String> bounds,
    @JsonProperty("rightCount") int rightCount,
    @JsonProperty("directory") URI directory)
    implements Work {
  enum Mode {
    /** Each id of the left list is matched with all its equals in the right one. */
    @JsonProperty("every")
    EVERY,
    /** With the first of those alone. */
    @JsonProperty("first")
    FIRST,
    /** Each id of either list is matched with its place among the range's distinct ids. */
    @JsonProperty("distinct")
    DISTINCT
  }

  /**
   * What one range held.
   *
   * @param distinctIds those of {@link Mode#DISTINCT}
   * @param overused an id that has too many matches, if one has
   */
  record Result(
      @JsonProperty("matches") RunSorter.Written matches,
      @JsonProperty("distinctIds") IdWriter.WrittenIds distinctIds,
      @JsonProperty("overlap") Overlap overlap,
      @JsonProperty("overused") @Nullable String overused) {
    static final TaskResult.Key<Result> KEY = new TaskResult.Key<>("matchedIds", Result.class);
  }

  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("matching ids, range " + range.from());
  }
}
