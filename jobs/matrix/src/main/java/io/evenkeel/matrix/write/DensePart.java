package io.evenkeel.matrix.write;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.formats.matrix.IdLookup;
import io.evenkeel.formats.matrix.RowIds;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.BatchSink;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.graph.PlanContext;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a stage writes every entry of a matrix, wherever those come from.
 *
 * @param schema with the two axes of the matrix as it is written
 * @param unitEntries the entries in a unit: one, or a row
 */
record DensePart(
    @JsonProperty("schema") Encoder.Schema schema,
    @JsonProperty("rowIds") @Nullable RowIds rowIds,
    @JsonProperty("unitEntries") long unitEntries,
    @JsonProperty("format") OutputFormat format,
    @JsonProperty("directory") URI directory) {
  /** Gives these entries, in row order, to a sink, and returns how many bytes it read for them. */
  interface Producer {
    long produce(Range entries, BatchSink sink) throws IOException;
  }

  /**
   * {@code wholeRows} keeps rows together even where the format would let a part end within one.
   */
  static DensePart of(
      Shape shape,
      Encoder.Table table,
      @Nullable RowIds rowIds,
      boolean wholeRows,
      OutputFormat format,
      URI directory) {
    boolean byRows = wholeRows || rowIds != null || format.has(Encoder.Trait.WHOLE_ROWS);
    return new DensePart(
        new Encoder.Schema(Shape.of(shape.rows(), shape.columns()), format.type(), null, table),
        rowIds,
        byRows ? Math.max(1, shape.columns()) : 1,
        format,
        directory);
  }

  List<Task> tasks(String name, Work work, PlanContext context) {
    return context.divisible(
        "write-" + name,
        "write",
        work,
        schema.shape().entries() / unitEntries,
        0,
        (double) unitEntries * Writing.entrySeconds(format, directory));
  }

  Optional<String> describe(Range units) {
    return Optional.of((unitEntries == 1 ? "writing entries " : "writing rows ") + units.inWords());
  }

  TaskResult write(RunningAttempt attempt, WorkerContext worker, Producer producer)
      throws IOException {
    attempt.enter(Phase.WRITING);
    Range units = attempt.seal();
    Range entries = new Range(units.from() * unitEntries, units.to() * unitEntries);
    try (IdLookup ids =
        rowIds == null
            ? null
            : IdLookup.load(
                worker.fileSystems(),
                rowIds,
                units.from(),
                units.to(),
                worker.scratchDirectory())) {
      return OutputPart.write(
          worker.fileSystems(),
          FileSystems.child(directory, attempt.id()),
          format,
          new Encoder.PartSpec(schema, entries.from(), ids, null),
          sink -> producer.produce(entries, sink));
    }
  }
}
