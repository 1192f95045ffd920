package io.evenkeel.matrix.write;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.formats.matrix.IdLookup;
import io.evenkeel.formats.matrix.RowIds;
import io.evenkeel.formats.matrix.RowWeight;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.spi.BatchSink;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.result.NonFiniteCounter;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lists the entries of a sparse matrix. Each entry is a unit, and each filled row one more. */
record WriteEntriesWork(
    @JsonProperty("matrix") SparseMatrix matrix,
    @JsonProperty("rowIds") @Nullable RowIds rowIds,
    @JsonProperty("columnIds") @Nullable RowIds columnIds,
    @JsonProperty("schema") Encoder.Schema schema,
    @JsonProperty("format") OutputFormat format,
    @JsonProperty("directory") URI directory)
    implements Work {
  static final RowWeight ROW_WEIGHT = new RowWeight(1, /* countsEmptyRows= */ false);

  private static final int REPORT_ROWS = 1 << 10;

  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("listing rows and entries " + range.inWords());
  }

  TaskResult run(RunningAttempt attempt, WorkerContext worker) throws IOException {
    attempt.enter(Phase.WRITING);
    FileSystems fileSystems = worker.fileSystems();
    Range weight = attempt.seal();
    try (SparseReader in = new SparseReader(fileSystems, matrix)) {
      Range rows =
          new Range(in.rowAt(weight.from(), ROW_WEIGHT), in.rowAt(weight.to(), ROW_WEIGHT));
      try (IdLookup ofRows = lookup(rowIds, rows.from(), rows.to(), worker);
          IdLookup ofColumns = lookup(columnIds, 0, matrix.columns(), worker)) {
        NonFiniteCounter nonFinite = new NonFiniteCounter(format.type());
        return nonFinite.addTo(
            OutputPart.write(
                fileSystems,
                FileSystems.child(directory, attempt.id()),
                format,
                new Encoder.PartSpec(schema, rows.from() * matrix.columns(), ofRows, ofColumns),
                sink -> list(in, rows, sink, nonFinite, attempt)));
      }
    }
  }

  private static long list(
      SparseReader in,
      Range rows,
      BatchSink sink,
      NonFiniteCounter nonFinite,
      RunningAttempt attempt)
      throws IOException {
    BatchBuilder batch = new BatchBuilder(sink);
    in.seek(rows.from(), rows.to());
    for (int listed = 0; in.nextFilledRow(); listed++) {
      while (in.nextEntry()) {
        nonFinite.add(in.value());
        batch.entry(in.row(), in.column(), in.value());
      }
      if (listed % REPORT_ROWS == 0) {
        attempt.progress((double) (in.row() - rows.from()) / (double) rows.length());
      }
    }
    batch.flush();
    return in.bytesRead();
  }

  private static @Nullable IdLookup lookup(
      @Nullable RowIds ids, long from, long to, WorkerContext worker) throws IOException {
    return ids == null
        ? null
        : IdLookup.load(worker.fileSystems(), ids, from, to, worker.scratchDirectory());
  }
}
