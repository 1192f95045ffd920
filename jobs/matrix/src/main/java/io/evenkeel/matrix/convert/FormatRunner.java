package io.evenkeel.matrix.convert;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.matrix.work.FormatWork;
import java.io.IOException;
import java.nio.file.Path;

/** Runs every kind of {@link FormatWork}, on the heap and on one thread. */
public final class FormatRunner {
  private final FileSystems fileSystems;
  private final ArrayRunner arrays;
  private final SparseRunner sparse;

  public FormatRunner(FileSystems fileSystems, Path localScratch) {
    this.fileSystems = fileSystems;
    this.arrays = new ArrayRunner(fileSystems);
    this.sparse = new SparseRunner(fileSystems, localScratch);
  }

  public TaskResult run(FormatWork work, RunningAttempt attempt) throws IOException {
    boolean reads = work instanceof FormatWork.Parse || work instanceof FormatWork.Inflate;
    attempt.enter(reads ? Phase.READING : Phase.WRITING);
    if (work instanceof FormatWork.Parse parse) {
      return new ParseRunner(fileSystems, parse, attempt).run();
    }
    if (work instanceof FormatWork.Merge merge) {
      return new MergeRunner(fileSystems, merge).run(attempt);
    }
    if (work instanceof FormatWork.Inflate inflate) {
      return arrays.run(inflate, attempt);
    }
    if (work instanceof FormatWork.CutSlabs slabs) {
      return arrays.run(slabs, attempt);
    }
    if (work instanceof FormatWork.WriteArray write) {
      return arrays.run(write, attempt);
    }
    if (work instanceof FormatWork.Expand expand) {
      return sparse.run(expand, attempt);
    }
    return sparse.run((FormatWork.WriteEntries) work, attempt);
  }
}
