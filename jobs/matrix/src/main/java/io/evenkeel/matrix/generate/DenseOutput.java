package io.evenkeel.matrix.generate;

import io.evenkeel.common.commit.Output;
import io.evenkeel.common.commit.PartedOutput;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.PartedFile;
import io.evenkeel.common.files.PinnedFile;
import io.evenkeel.common.job.Accepted;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.matrix.work.DenseResult;
import java.io.IOException;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The life of a job's {@code .npy} result, from a hidden directory of parts to one file. */
public final class DenseOutput {
  private final PartedOutput output;
  private final DenseResult result;
  private final NavigableMap<Long, PartedFile.Piece> parts = new TreeMap<>();

  public DenseOutput(
      FileSystems fileSystems, String jobId, Output output, ElementType type, Shape shape) {
    this.output = new PartedOutput(fileSystems, jobId, output);
    this.result = new DenseResult(this.output.directory(), type, shape);
  }

  public DenseResult result() {
    return result;
  }

  /** Takes note of an attempt's part, in a stage whose every unit is this many entries. */
  public void add(Accepted accepted, long entriesPerUnit) {
    Range range = accepted.range();
    long length =
        result.prefix(range).length + range.length() * entriesPerUnit * result.type().bytes();
    parts.put(range.from(), new PartedFile.Piece(accepted.attemptId(), length));
  }

  public void prepare() throws IOException {
    output.prepare(result.bytes());
  }

  /** Publishes the result if the inputs are unchanged. It is safe to repeat. */
  public void commit(List<PinnedFile> inputs) throws IOException {
    long bytes = parts.values().stream().mapToLong(PartedFile.Piece::length).sum();
    if (result.shape().entries() > 0 && bytes != result.bytes()) {
      throw new IllegalStateException(
          "The accepted parts have " + bytes + " of the result's " + result.bytes() + " bytes");
    }
    PartedFile body = new PartedFile(result.directory(), List.copyOf(parts.values()));
    output.commit(parts.isEmpty() ? result.header() : new byte[0], body, inputs);
  }

  public void cleanUp() throws IOException {
    output.cleanUp();
  }
}
