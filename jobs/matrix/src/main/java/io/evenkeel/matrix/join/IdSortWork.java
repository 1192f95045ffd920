package io.evenkeel.matrix.join;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.formats.matrix.IdReader;
import io.evenkeel.formats.matrix.RowIds;
import io.evenkeel.formats.spi.PartOutput;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** Sorts slices of lists of ids. A unit is a slice, and gives one {@link KeyRun}. */
record IdSortWork(
    @JsonProperty("lists") List<RowIds> lists,
    @JsonProperty("keys") IdKeys keys,
    @JsonProperty("slices") List<Slice> slices,
    @JsonProperty("directory") URI directory)
    implements Work {
  /**
   * Consecutive ids of one list.
   *
   * @param place that of the first, counting through all the lists
   */
  record Slice(
      @JsonProperty("list") int list,
      @JsonProperty("from") long from,
      @JsonProperty("count") int count,
      @JsonProperty("place") int place) {}

  record Result(@JsonProperty("run") KeyRun run, @JsonProperty("sample") List<String> sample) {
    static final TaskResult.Key<Result> KEY = new TaskResult.Key<>("sortedIds", Result.class);
  }

  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("sorting ids, slice " + range.from());
  }

  TaskResult run(RunningAttempt attempt, WorkerContext worker) throws IOException {
    attempt.enter(Phase.READING);
    Slice slice = slices.get((int) attempt.seal().from());
    RowIds ids = lists.get(slice.list());
    KeySorter sorter = new KeySorter(slice.count());
    long bytesRead = 0;
    try (IdReader in = new IdReader(worker.fileSystems(), ids, slice.from())) {
      for (int i = 0; i < slice.count(); i++) {
        byte[] id = in.next();
        bytesRead += Short.BYTES + id.length;
        sorter.add(keys.key(ids.type(), id));
      }
    }
    attempt.enter(Phase.WRITING);
    try (PartOutput out =
        new PartOutput(worker.fileSystems(), FileSystems.child(directory, attempt.id()))) {
      KeyRun run = sorter.write(out, slice.place());
      return new TaskResult(bytesRead, out.finish())
          .with(Result.KEY, new Result(run, sorter.sample()));
    }
  }
}
