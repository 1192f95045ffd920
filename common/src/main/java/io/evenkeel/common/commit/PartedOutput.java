package io.evenkeel.common.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.PartedFile;
import io.evenkeel.common.files.PinnedFile;
import java.io.IOException;
import java.net.URI;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.hadoop.fs.Path;

/** The life of a job's result, from a hidden directory of parts to one file. */
public final class PartedOutput {
  private static final int MOST_ID_CHARACTERS = 100;

  private final FileSystems fileSystems;
  private final Output output;
  private final URI directory;

  public PartedOutput(FileSystems fileSystems, String jobId, Output output) {
    this.fileSystems = fileSystems;
    this.output = output;
    this.directory = hiddenDirectory(jobId, output.path());
  }

  /** Where attempts write, both the result's parts and any working files. */
  public URI directory() {
    return directory;
  }

  /** Makes the directory, unless it is known to lack room for this many bytes. */
  public void prepare(long bytes) throws IOException {
    store().makeDirectory(directory, bytes);
  }

  /**
   * Publishes the result if the inputs are unchanged. It is safe to repeat.
   *
   * @param header what comes before the parts
   */
  public void commit(byte[] header, PartedFile body, List<PinnedFile> inputs) throws IOException {
    List<Part> parts =
        body.pieces().stream()
            .map(piece -> new Part(FileSystems.child(directory, piece.name()), piece.length()))
            .toList();
    new Publication(store(), directory, output)
        .commit(
            parts,
            header,
            () -> {
              for (PinnedFile input : inputs) {
                input.check(fileSystems);
              }
            });
  }

  public void cleanUp() throws IOException {
    store().remove(directory);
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
