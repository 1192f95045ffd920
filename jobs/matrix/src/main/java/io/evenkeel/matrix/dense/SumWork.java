package io.evenkeel.matrix.dense;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.RangeReader;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.formats.io.PartWriter;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.result.DenseResult;
import io.evenkeel.matrix.result.NonFiniteCounter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;

/**
 * Adds up partial products, in float64. A unit is an entry of the result.
 *
 * @param partials the attempts that wrote them, in the order of the sum
 */
public record SumWork(
    @JsonProperty("partials") List<String> partials, @JsonProperty("result") DenseResult result)
    implements Work {
  public static final TaskType<SumWork> TASK_TYPE =
      new TaskType<>("sum", SumWork.class, SumWork::run);

  private static final int BATCH_ENTRIES = 1 << 18;

  public SumWork {
    partials = List.copyOf(partials);
  }

  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("the sum of entries " + range.inWords());
  }

  private TaskResult run(RunningAttempt attempt, WorkerContext worker) throws IOException {
    Range range = attempt.seal();
    ElementType type = result.type();
    double[] sums = new double[Math.toIntExact(range.length())];
    ByteBuffer batch =
        ByteBuffer.allocate(Math.min(BATCH_ENTRIES, sums.length) * type.bytes())
            .order(ByteOrder.LITTLE_ENDIAN);
    int added = 0;
    attempt.enter(Phase.READING);
    for (String partial : partials) {
      try (RangeReader reader = RangeReader.open(worker.fileSystems(), result.part(partial))) {
        for (int from = 0; from < sums.length; from += BATCH_ENTRIES) {
          int count = Math.min(BATCH_ENTRIES, sums.length - from);
          reader.read(
              (range.from() + from) * type.bytes(), batch.clear().limit(count * type.bytes()));
          for (int i = 0; i < count; i++) {
            sums[from + i] += type.get(batch, i * type.bytes());
          }
        }
      }
      attempt.progress(++added / (partials.size() + 1.0));
    }
    attempt.enter(Phase.WRITING);
    NonFiniteCounter nonFinite = new NonFiniteCounter(type);
    try (PartWriter part = new PartWriter(worker.fileSystems(), result.part(attempt.id()))) {
      part.write(ByteBuffer.wrap(result.prefix(range)));
      for (int from = 0; from < sums.length; from += BATCH_ENTRIES) {
        int count = Math.min(BATCH_ENTRIES, sums.length - from);
        batch.clear().limit(count * type.bytes());
        for (int i = 0; i < count; i++) {
          type.put(batch, i * type.bytes(), sums[from + i]);
        }
        result.clamp(batch);
        nonFinite.add(batch);
        part.write(batch);
      }
      attempt.progress(1);
      return nonFinite.addTo(new TaskResult(added * range.length() * type.bytes(), part.finish()));
    }
  }
}
