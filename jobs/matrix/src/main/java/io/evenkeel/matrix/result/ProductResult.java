package io.evenkeel.matrix.result;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.kernel.TaskContext;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;

/** Where a product's attempts write, each to a part of its own, and in what form. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = DenseResult.class, name = "dense"),
  @JsonSubTypes.Type(value = SparseResult.class, name = "sparse")
})
public sealed interface ProductResult permits DenseResult, SparseResult {
  URI directory();

  /** The precision of the arithmetic too. */
  ElementType type();

  /** Whether the entries are cosines, which rounding must not carry beyond 1 or -1. */
  boolean cosines();

  /**
   * The sink that makes a stripe's part.
   *
   * @param held where a list of entries waits to be written. What does not fit goes to the disk
   */
  TileSink openSink(TaskContext context, long columns, Stripe stripe, ByteBuffer held)
      throws IOException;

  /** The matrix that these attempts, in this order, wrote between them. */
  MatrixHandle matrix(List<AcceptedResult> results, MatrixHandle.Ids ids, PlanContext context);

  default URI part(String attemptId) {
    return FileSystems.child(directory(), attemptId);
  }
}
