package io.evenkeel.matrix.kernel;

import io.evenkeel.common.job.WorkerContext;
import java.util.Optional;

/** The native routines of a worker's dense searches. They only save time, so each may be absent. */
public record SearchKernels(Optional<Int8Kernel> int8, Optional<RowSums> rowSums)
    implements WorkerContext.Resource {
  public static final SearchKernels NONE = new SearchKernels(Optional.empty(), Optional.empty());

  @Override
  public void close() {}
}
