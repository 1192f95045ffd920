package io.evenkeel.matrix.shuffle;

import io.evenkeel.formats.io.PartedFile;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.OperatorOutput;
import io.evenkeel.matrix.graph.PlanContext;
import java.util.List;
import java.util.stream.Stream;

/**
 * The entries of a sparse matrix, in the sorted runs that several attempts wrote.
 *
 * @param entries how many there are, repeats included
 * @param parts one for each attempt, in the order of the file. An estimate has none
 */
public record EntryRuns(
    PartedFile file, Shape shape, long entries, List<AttemptRuns> parts, MatrixHandle.Ids ids)
    implements OperatorOutput {
  /** An attempt that could not know where its entries belong counted from this row and column. */
  public record AttemptRuns(RunSorter.Written written, int firstRow, int firstColumn) {}

  public static EntryRuns of(
      PartedFile file, Shape shape, List<AttemptRuns> parts, MatrixHandle.Ids ids) {
    return new EntryRuns(
        file, shape, parts.stream().mapToLong(part -> part.written().entries()).sum(), parts, ids);
  }

  public static EntryRuns expected(
      PlanContext context, String name, Shape shape, long entries, MatrixHandle.Ids ids) {
    return new EntryRuns(
        context.expectedFile(name, entries * SortedRuns.ENTRY_BYTES),
        shape,
        entries,
        List.of(),
        ids);
  }

  @Override
  public Stream<String> workingFiles() {
    return Stream.concat(OperatorOutput.workingFiles(file), ids.workingFiles());
  }
}
