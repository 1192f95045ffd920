package io.evenkeel.matrix.write;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.formats.matrix.ArrayReader;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.spi.PartOutput;
import io.evenkeel.matrix.graph.OverflowCheck;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;

/**
 * Stores an array of columns as slabs, the first pass of a large transposition. A unit is a slab.
 */
record TransposeSlabsWork(
    @JsonProperty("array") StoredArray array,
    @JsonProperty("slabColumns") int slabColumns,
    @JsonProperty("type") ElementType type,
    @JsonProperty("directory") URI directory)
    implements Work {
  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("reordering slabs " + range.inWords());
  }

  TaskResult run(RunningAttempt attempt, WorkerContext worker) throws IOException {
    attempt.enter(Phase.WRITING);
    FileSystems fileSystems = worker.fileSystems();
    Range slabs = attempt.seal();
    double[] block = new double[Math.toIntExact(array.rows() * slabColumns)];
    OverflowCheck overflows = new OverflowCheck();
    array.file().check(fileSystems);
    try (ArrayReader in = new ArrayReader(fileSystems, array);
        PartOutput out =
            new PartOutput(fileSystems, FileSystems.child(directory, attempt.id()), type, false)) {
      for (long slab = slabs.from(); slab < slabs.to(); slab++) {
        long left = slab * slabColumns;
        Range columns = new Range(left, Math.min(array.columns(), left + slabColumns));
        in.readBlock(new Range(0, array.rows()), columns, block);
        int count = (int) (array.rows() * columns.length());
        overflows.add(block, count, type);
        out.binary(block, count);
        attempt.progress((double) (slab + 1 - slabs.from()) / (double) slabs.length());
      }
      array.file().check(fileSystems);
      return overflows.addTo(new TaskResult(in.bytesRead(), out.finish()));
    }
  }
}
