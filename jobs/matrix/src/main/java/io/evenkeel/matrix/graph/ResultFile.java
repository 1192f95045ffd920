package io.evenkeel.matrix.graph;

import io.evenkeel.formats.commit.OutputCommitter;
import io.evenkeel.formats.commit.OutputFile;
import io.evenkeel.formats.commit.PartFile;
import io.evenkeel.formats.commit.PendingOutput;
import io.evenkeel.formats.io.PartedFile;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.spi.OutputFormat;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;

/** The output of a job's last operator: one file or a directory of them, which the commit joins. */
public sealed interface ResultFile extends OperatorOutput {
  long bytes();

  void commit(PendingOutput output, OutputCommitter.Precondition precondition) throws IOException;

  /** A dense matrix whose attempts wrote it in this format, header and all. */
  static ResultFile ofParts(MatrixHandle matrix, OutputFormat format) {
    StoredArray array = ((MatrixHandle.Dense) matrix).array();

    byte[] header = format.header(matrix.shape());
    return new Joined(
        new OutputFile(
            array.entries() == 0 ? header : new byte[0], ((PartedFile) array.file()).pieces()),
        header.length + array.entries() * format.type().bytes());
  }

  /**
   * One file.
   *
   * @param bytes follows from the shape in some formats, so that the commit can check it
   */
  record Joined(OutputFile file, long bytes) implements ResultFile {
    @Override
    public Stream<String> workingFiles() {
      return file.parts().stream().map(PartFile::name);
    }

    @Override
    public void commit(PendingOutput output, OutputCommitter.Precondition precondition)
        throws IOException {
      if (file.length() != bytes) {
        throw new IllegalStateException(
            "The accepted parts have " + file.length() + " of the result's " + bytes + " bytes");
      }
      output.commit(file, precondition);
    }
  }

  /** A directory of files, by their names. */
  record Parts(Map<String, OutputFile> files) implements ResultFile {
    @Override
    public long bytes() {
      return files.values().stream().mapToLong(OutputFile::length).sum();
    }

    @Override
    public Stream<String> workingFiles() {
      return files.values().stream().flatMap(file -> file.parts().stream()).map(PartFile::name);
    }

    @Override
    public void commit(PendingOutput output, OutputCommitter.Precondition precondition)
        throws IOException {
      output.commit(files, precondition);
    }
  }
}
