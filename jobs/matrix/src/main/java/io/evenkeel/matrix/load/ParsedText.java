package io.evenkeel.matrix.load;

import io.evenkeel.common.files.PartedFile;
import io.evenkeel.matrix.graph.Dataset;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.work.Parsed;
import java.util.List;
import java.util.stream.Stream;

/**
 * What parsing leaves: bare entries, or the sorted runs of a sparse matrix.
 *
 * @param reports those of the attempts, in the order of the text
 */
record ParsedText(PartedFile file, long records, MatrixHandle.Ids ids, List<Parsed> reports)
    implements Dataset {
  @Override
  public Stream<String> workingFiles() {
    return Stream.concat(Dataset.workingFiles(file), ids.workingFiles());
  }
}
