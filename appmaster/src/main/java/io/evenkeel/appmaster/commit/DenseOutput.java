package io.evenkeel.appmaster.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.appmaster.job.Accepted;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.PinnedFile;
import io.evenkeel.common.job.Output;
import io.evenkeel.common.matrix.ElementType;
import io.evenkeel.common.matrix.Shape;
import io.evenkeel.common.work.DenseResult;
import io.evenkeel.common.work.Range;
import java.io.IOException;
import java.net.URI;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.zip.CRC32;
import org.apache.hadoop.fs.Path;

/** The life of a job's {@code .npy} result, from a hidden directory of parts to one file. */
public final class DenseOutput {
  private static final int MOST_ID_CHARACTERS = 100;

  private final FileSystems fileSystems;
  private final Output output;
  private final DenseResult result;
  private final NavigableMap<Long, Part> parts = new TreeMap<>();

  public DenseOutput(
      FileSystems fileSystems, String jobId, Output output, ElementType type, Shape shape) {
    this.fileSystems = fileSystems;
    this.output = output;
    this.result = new DenseResult(hiddenDirectory(jobId, output.path()), type, shape);
  }

  public DenseResult result() {
    return result;
  }

  /** Takes note of an attempt's part, in a stage whose every unit is this many entries. */
  public void add(Accepted accepted, long entriesPerUnit) {
    Range range = accepted.range();
    long length =
        result.prefix(range).length + range.length() * entriesPerUnit * result.type().bytes();
    parts.put(range.from(), new Part(result.part(accepted.attemptId()), length));
  }

  /** Takes note of an attempt's part, which is all that it wrote. */
  public void add(Accepted accepted) {
    parts.put(
        accepted.range().from(),
        new Part(result.part(accepted.attemptId()), accepted.result().bytesWritten()));
  }

  public void prepare() throws IOException {
    store().makeDirectory(result.directory(), result.bytes());
  }

  /** Publishes the result if the inputs are unchanged. It is safe to repeat. */
  public void commit(List<PinnedFile> inputs) throws IOException {
    long bytes = parts.values().stream().mapToLong(Part::length).sum();
    if (result.shape().entries() > 0 && bytes != result.bytes()) {
      throw new IllegalStateException(
          "The accepted parts have " + bytes + " of the result's " + result.bytes() + " bytes");
    }
    new Publication(store(), result.directory(), output)
        .commit(
            List.copyOf(parts.values()),
            result.header(),
            () -> {
              for (PinnedFile input : inputs) {
                input.check(fileSystems);
              }
            });
  }

  public void cleanUp() throws IOException {
    store().remove(result.directory());
  }

  private Store store() throws IOException {
    return FileSystems.isLocal(output.path())
        ? new LocalStore()
        : new HadoopStore(fileSystems.of(output.path()));
  }

  /** The output's name goes in as a checksum, since it may be as long as a name can be. */
  private static URI hiddenDirectory(String jobId, URI output) {
    CRC32 checksum = new CRC32();
    checksum.update((jobId + "/" + FileSystems.name(output)).getBytes(UTF_8));
    String id = jobId.replaceAll("[^A-Za-z0-9_-]", "_");
    return FileSystems.child(
        new Path(output).getParent().toUri(),
        ".evenkeel-%s-%s"
            .formatted(
                id.substring(0, Math.min(id.length(), MOST_ID_CHARACTERS)),
                HexFormat.of().toHexDigits((int) checksum.getValue())));
  }
}
