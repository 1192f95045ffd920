package io.evenkeel.matrix.graph;

import io.evenkeel.common.commit.PartedOutput;
import io.evenkeel.formats.io.PartedFile;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.npy.NpyHeader;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** The output of a job's last operator: a header and parts, which the commit joins. */
public final class ResultFile implements Dataset {
  private final byte[] header;
  private final PartedFile body;
  private final long expectedBytes;

  public ResultFile(byte[] header, PartedFile body) {
    this(header, body, header.length + body.length());
  }

  /** For a format whose length follows from the shape, so that the commit can check it. */
  public ResultFile(byte[] header, PartedFile body, long expectedBytes) {
    this.header = header.clone();
    this.body = body;
    this.expectedBytes = expectedBytes;
  }

  /** A dense matrix whose attempts wrote it as a {@code .npy} file, header and all. */
  public static ResultFile ofNpyParts(MatrixHandle matrix) {
    StoredArray array = ((MatrixHandle.Dense) matrix).array();
    ElementType type = array.type().computedAs();
    byte[] header = NpyHeader.encode(type, matrix.shape());
    return new ResultFile(
        array.entries() == 0 ? header : new byte[0],
        (PartedFile) array.file(),
        header.length + array.entries() * type.bytes());
  }

  @Override
  public Stream<String> workingFiles() {
    return Dataset.workingFiles(body);
  }

  public long bytes() {
    return expectedBytes;
  }

  public void commit(PartedOutput output, List<PinnedFile> inputs) throws IOException {
    long bytes = header.length + body.length();
    if (bytes != expectedBytes) {
      throw new IllegalStateException(
          "The accepted parts have " + bytes + " of the result's " + expectedBytes + " bytes");
    }
    output.commit(
        header,
        body.pieces(),
        () -> {
          for (PinnedFile input : inputs) {
            input.check(output.fileSystems());
          }
        });
  }
}
