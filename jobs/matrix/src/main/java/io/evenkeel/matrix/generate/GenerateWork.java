package io.evenkeel.matrix.generate;

import com.fasterxml.jackson.annotation.JsonProperty;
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
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;

/**
 * Writes random numbers. A unit is an entry, so that even one long row can be shared. Each is the
 * output of the SplitMix64 generator at the entry's index, so it does not matter how a matrix is
 * shared out. Users rely on a seed giving the same matrix for ever.
 */
public record GenerateWork(
    @JsonProperty("seed") long seed, @JsonProperty("result") DenseResult result) implements Work {
  public static final TaskType<GenerateWork> TASK_TYPE =
      new TaskType<>("generate", GenerateWork.class, GenerateWork::run);

  private static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;

  private static final int BATCH_BYTES = 1 << 20;

  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("entries " + range.inWords());
  }

  private TaskResult run(RunningAttempt attempt, WorkerContext worker) throws IOException {
    Range range = attempt.seal();

    ByteBuffer batch = ByteBuffer.allocate(BATCH_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    // Mixed, or seeds a multiple of the gamma apart would give one stream, shifted.
    long origin = mix(seed);
    attempt.enter(Phase.WRITING);
    try (PartWriter part = new PartWriter(worker.fileSystems(), result.part(attempt.id()))) {
      part.write(ByteBuffer.wrap(result.prefix(range)));
      long next = range.from();
      while (next < range.to()) {
        int count = (int) Math.min(BATCH_BYTES / result.type().bytes(), range.to() - next);
        fill(batch.clear(), result.type(), origin + next * GOLDEN_GAMMA, count);
        part.write(batch.limit(count * result.type().bytes()));
        next += count;
        attempt.progress((double) (next - range.from()) / (double) range.length());
      }
      return new TaskResult(0, part.finish());
    }
  }

  private static void fill(ByteBuffer batch, ElementType type, long start, int count) {
    long state = start;
    for (int i = 0; i < count; i++) {
      state += GOLDEN_GAMMA;
      long bits = mix(state);
      // Only as many bits as the type holds, so that nothing rounds up to 1.
      if (type == ElementType.FLOAT64) {
        batch.putDouble(i * Double.BYTES, (double) (bits >>> 11) * 0x1p-53);
      } else {
        batch.putFloat(i * Float.BYTES, (float) (bits >>> 40) * 0x1p-24f);
      }
    }
  }

  private static long mix(long state) {
    long bits = (state ^ (state >>> 30)) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
    return bits ^ (bits >>> 31);
  }
}
