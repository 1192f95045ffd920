package io.evenkeel.matrix.search;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.MatchMerger;
import io.evenkeel.matrix.search.match.MatchRows;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/**
 * Makes the final matches of some queries from those that several attempts found. A unit is a
 * query.
 *
 * @param runs each has the same queries
 */
record MergeMatchesWork(
    @JsonProperty("criteria") Criteria criteria,
    @JsonProperty("runs") List<SparsePart> runs,
    @JsonProperty("directory") URI directory)
    implements Work {

  @Override
  public Optional<String> describe(Range range) {
    return Optional.of(
        "merging the matches of rows "
            + new Range(firstQuery() + range.from(), firstQuery() + range.to()).inWords());
  }

  TaskResult run(RunningAttempt attempt, WorkerContext worker) throws IOException {
    attempt.enter(Phase.WRITING);
    Range rows = attempt.seal();
    List<SparseMatrix> matrices = runs.stream().map(this::matrix).toList();
    try (MatchMerger merger =
        new MatchMerger(criteria, worker.fileSystems(), worker.scratchDirectory())) {
      MatchRows merged = writer -> merger.merge(matrices, rows, writer, attempt::range);
      SparsePart part =
          merged.save(
              worker.fileSystems(),
              FileSystems.child(directory, attempt.id()),
              firstQuery() + rows.from(),
              criteria.type());
      return WrittenMatches.result(merger.bytesRead(), List.of(part), criteria.type());
    }
  }

  private long firstQuery() {
    return runs.get(0).firstRow();
  }

  private SparseMatrix matrix(SparsePart run) {
    return new SparseMatrix(
        run.rows(), SparseMatrix.MAX_LENGTH, criteria.type(), directory, List.of(run.movedTo(0)));
  }
}
