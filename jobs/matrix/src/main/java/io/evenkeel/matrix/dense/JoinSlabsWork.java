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
import io.evenkeel.formats.io.PartedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.kernel.Block;
import io.evenkeel.matrix.kernel.TaskContext;
import io.evenkeel.matrix.result.DenseResult;
import io.evenkeel.matrix.result.NonFiniteCounter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/**
 * Puts the slabs of C side by side, which makes the result's parts. A unit is a row.
 *
 * @param slabs holds one slab after the other, each row by row
 * @param bandRows how many rows are joined at a time
 */
public record JoinSlabsWork(
    @JsonProperty("slabs") PartedFile slabs,
    @JsonProperty("grid") Grid grid,
    @JsonProperty("bandRows") int bandRows,
    @JsonProperty("result") DenseResult result)
    implements Work {
  public static final TaskType<JoinSlabsWork> TASK_TYPE =
      new TaskType<>("joinSlabs", JoinSlabsWork.class, JoinSlabsWork::run);

  private static final int SLICE_BYTES = 4 << 20;

  @Override
  public Optional<String> describe(Range rows) {
    return Optional.of("joining rows " + rows.inWords());
  }

  private TaskResult run(RunningAttempt attempt, WorkerContext worker) throws IOException {
    Range rows = attempt.seal();
    ElementType type = result.type();
    int rowBytes = Math.toIntExact(grid.columns() * type.bytes());
    long bandBytes = (long) bandRows * rowBytes;
    List<ByteBuffer> memory = TaskContext.of(worker).reserve(bandBytes, bandBytes);
    NonFiniteCounter nonFinite = new NonFiniteCounter(type);
    try (RangeReader reader = slabs.open(worker.fileSystems());
        PartWriter part = new PartWriter(worker.fileSystems(), result.part(attempt.id()))) {
      part.write(ByteBuffer.wrap(result.prefix(rows)));
      for (long top = rows.from(); top < rows.to(); top += bandRows) {
        int height = (int) Math.min(bandRows, rows.to() - top);
        double before = (double) (top - rows.from()) / (double) rows.length();
        double half = height / 2.0 / (double) rows.length();
        Block band = Block.packed(memory.get(0), type, height, (int) grid.columns(), true);
        attempt.enter(Phase.READING);
        for (int slab = 0; slab < grid.slabs(); slab++) {
          read(reader, top, grid.columnsOf(slab), memory.get(1), band);
          attempt.progress(before + half * slab / grid.slabs());
        }
        attempt.enter(Phase.WRITING);
        int bytes = height * rowBytes;
        for (int left = bytes; left > 0; left -= SLICE_BYTES) {
          ByteBuffer slice = band.data().slice(bytes - left, Math.min(SLICE_BYTES, left));
          nonFinite.add(slice);
          part.write(slice);
          attempt.progress(before + half * (2 - (double) left / bytes));
        }
      }
      return nonFinite.addTo(new TaskResult(rows.length() * rowBytes, part.finish()));
    }
  }

  /** Fills one slab's columns of a band. */
  private void read(RangeReader reader, long top, Range columns, ByteBuffer staging, Block band)
      throws IOException {
    int size = band.type().bytes();
    Block run = Block.packed(staging, band.type(), band.rows(), (int) columns.length(), true);
    long start = (columns.from() * grid.rows() + top * columns.length()) * size;
    reader.read(start, staging.slice(0, run.rows() * run.columns() * size));
    band.columns((int) columns.from(), (int) columns.to()).copyFrom(run);
  }
}
