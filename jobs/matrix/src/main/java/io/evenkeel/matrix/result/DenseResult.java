package io.evenkeel.matrix.result;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.array.ArrayLayout;
import io.evenkeel.formats.io.PartedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.StoredType;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.kernel.TaskContext;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * A file of raw values in the making. Each attempt writes a run of its entries to a part of its
 * own, and the part that has the first entry begins with the header.
 *
 * @param directory holds the parts
 * @param format one that {@link OutputFormat#writesBinary}
 */
public record DenseResult(
    @JsonProperty("directory") URI directory,
    @JsonProperty("format") OutputFormat format,
    @JsonProperty("shape") Shape shape,
    @JsonProperty("cosines") boolean cosines)
    implements ProductResult {
  public DenseResult(URI directory, OutputFormat format, Shape shape) {
    this(directory, format, shape, false);
  }

  @Override
  public ElementType type() {
    return format.type();
  }

  @Override
  public TileSink openSink(TaskContext context, long columns, Stripe stripe, ByteBuffer held) {
    return openSink(context, columns, stripe);
  }

  public TileSink openSink(TaskContext context, long columns, Stripe stripe) {
    return new DenseSink(context.fileSystems(), this, columns, stripe, context.scratch());
  }

  /** Brings the values that remain in a buffer into range, if they are cosines. */
  public void clamp(ByteBuffer values) {
    if (cosines) {
      ElementType type = type();
      ByteBuffer ordered = values.slice().order(ByteOrder.LITTLE_ENDIAN);
      for (int at = 0; at < ordered.limit(); at += type.bytes()) {
        double value = type.get(ordered, at);
        if (Math.abs(value) > 1) {
          type.put(ordered, at, Math.signum(value));
        }
      }
    }
  }

  public byte[] header() {
    return format.header(shape);
  }

  /** What comes before the entries in the part that has this range. */
  public byte[] prefix(Range range) {
    return range.from() == 0 ? header() : new byte[0];
  }

  @Override
  public MatrixHandle matrix(
      List<AcceptedResult> results, MatrixHandle.Ids ids, PlanContext context) {
    return matrix(context.fileOf(results), ids);
  }

  /** The matrix as it is expected to be. */
  public MatrixHandle expectedMatrix(PlanContext context) {
    return matrix(context.expectedFile("result", bytes()), MatrixHandle.Ids.NONE);
  }

  private MatrixHandle matrix(PartedFile file, MatrixHandle.Ids ids) {
    ArrayLayout stored = ArrayLayout.byRows(StoredType.of(type()), shape, header().length);
    return new MatrixHandle.Dense(stored.array(file, 0), shape, ids);
  }

  /** The length of the whole file. */
  public long bytes() {
    return header().length + shape.entries() * type().bytes();
  }
}
