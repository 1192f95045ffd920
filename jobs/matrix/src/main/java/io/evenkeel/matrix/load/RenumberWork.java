package io.evenkeel.matrix.load;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RangeReader;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.formats.io.PartedFile;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.spi.PartOutput;
import io.evenkeel.matrix.shuffle.RunSorter;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;

/**
 * Gives {@link EntryBlocks} the rows and columns that their ids have matched, and sorts them into
 * runs. A unit is a block.
 */
record RenumberWork(
    @JsonProperty("file") PartedFile file,
    @JsonProperty("blocks") List<EntryBlocks.Block> blocks,
    @JsonProperty("rows") Matches rows,
    @JsonProperty("columns") Matches columns,
    @JsonProperty("transposed") boolean transposed,
    @JsonProperty("directory") URI directory)
    implements Work {
  private static final int BATCH_ENTRIES = 1 << 16;

  /** What a worker needs of {@link IdMatches}. */
  record Matches(
      @JsonProperty("matrix") SparseMatrix matrix, @JsonProperty("firstRow") long firstRow) {}

  /** {@code unmatched} counts the entries that were left out, because an id had no match. */
  record Result(
      @JsonProperty("written") RunSorter.Written written,
      @JsonProperty("unmatched") long unmatched) {
    static final TaskResult.Key<Result> KEY = new TaskResult.Key<>("renumbered", Result.class);
  }

  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("numbering entries, block " + range.from());
  }

  TaskResult run(RunningAttempt attempt, WorkerContext worker) throws IOException {
    attempt.enter(Phase.WRITING);
    int block = (int) attempt.seal().from();
    FileSystems fileSystems = worker.fileSystems();
    Range entries = rangeOf(block, 0, EntryBlocks.Block::entries);
    try (RangeReader in = file.open(fileSystems);
        IdMatchWindow ofRows =
            new IdMatchWindow(
                fileSystems,
                rows.matrix(),
                rangeOf(block, rows.firstRow(), EntryBlocks.Block::rows));
        IdMatchWindow ofColumns =
            new IdMatchWindow(
                fileSystems,
                columns.matrix(),
                rangeOf(block, columns.firstRow(), EntryBlocks.Block::columns));
        PartOutput out = new PartOutput(fileSystems, FileSystems.child(directory, attempt.id()))) {
      RunSorter sorter = new RunSorter(out);
      long matched = 0;
      while (ofRows.advance()) {
        while (ofColumns.advance()) {
          matched += renumber(in, entries, ofRows, ofColumns, sorter);
        }
      }
      Result result = new Result(sorter.finish(), entries.length() - matched);
      return new TaskResult(entries.length() * EntryBlocks.ENTRY_BYTES, out.finish())
          .with(Result.KEY, result);
    }
  }

  /** Returns how many of the entries had matches in both windows. */
  private long renumber(
      RangeReader in,
      Range entries,
      IdMatchWindow ofRows,
      IdMatchWindow ofColumns,
      RunSorter sorter)
      throws IOException {
    ByteBuffer batch =
        ByteBuffer.allocate(BATCH_ENTRIES * EntryBlocks.ENTRY_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    long matched = 0;
    for (long first = entries.from(); first < entries.to(); first += BATCH_ENTRIES) {
      int count = (int) Math.min(BATCH_ENTRIES, entries.to() - first);
      in.read(
          first * EntryBlocks.ENTRY_BYTES, batch.clear().limit(count * EntryBlocks.ENTRY_BYTES));
      for (batch.flip(); batch.hasRemaining(); ) {
        int row = batch.getInt();
        int column = batch.getInt();
        double value = batch.getDouble();
        if (ofRows.holds(row)
            && ofColumns.holds(column)
            && ofRows.count(row) > 0
            && ofColumns.count(column) > 0) {
          matched++;
          for (int i = 0; i < ofRows.count(row); i++) {
            for (int j = 0; j < ofColumns.count(column); j++) {
              add(sorter, ofRows.match(row, i), ofColumns.match(column, j), value);
            }
          }
        }
      }
    }
    return matched;
  }

  private void add(RunSorter sorter, int down, int across, double value) throws IOException {
    sorter.add(transposed ? across : down, transposed ? down : across, value);
  }

  /** A block's share of something that the blocks have one after another, from {@code first} on. */
  private Range rangeOf(int block, long first, ToIntFunction<EntryBlocks.Block> length) {
    long from = first + blocks.subList(0, block).stream().mapToLong(length::applyAsInt).sum();
    return new Range(from, from + length.applyAsInt(blocks.get(block)));
  }
}
