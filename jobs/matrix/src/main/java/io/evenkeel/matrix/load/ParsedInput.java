package io.evenkeel.matrix.load;

import io.evenkeel.formats.io.PartedFile;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.OperatorOutput;
import java.util.List;
import java.util.stream.Stream;

/**
 * What parsing leaves: bare values, the sorted runs of a sparse matrix, or {@link EntryBlocks}.
 *
 * @param shape as it is in the user's file
 * @param firstColumn the number in the file of column 0
 * @param reports those of the attempts, in the order of the input
 */
record ParsedInput(
    PartedFile file, Shape shape, int firstColumn, MatrixHandle.Ids ids, List<ParseResult> reports)
    implements OperatorOutput {
  @Override
  public Stream<String> workingFiles() {
    return Stream.concat(OperatorOutput.workingFiles(file), ids.workingFiles());
  }
}
