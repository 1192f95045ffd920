package io.evenkeel.formats.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.files.CleanUpException;
import io.evenkeel.common.files.Directory;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.MultipartUploader;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.files.RetryPolicy;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;
import org.apache.hadoop.fs.Path;

/** The life of a job's result, from a hidden directory of parts to the output. */
public final class PendingOutput {
  private static final int MAX_ID_CHARACTERS = 100;

  private final FileSystems fileSystems;
  private final OutputSpec output;
  private final URI directory;

  public PendingOutput(FileSystems fileSystems, String jobId, OutputSpec output) {
    this.fileSystems = fileSystems;
    this.output = output;
    this.directory = hiddenDirectory(jobId, output.path());
  }

  public FileSystems fileSystems() {
    return fileSystems;
  }

  /** Where attempts write, both the result's parts and any working files. */
  public URI directory() {
    return directory;
  }

  /** Makes the directory, unless it is known to lack room for this many bytes. */
  public void prepare(long bytes) throws IOException {
    Directory parent = parent();
    String name = FileSystems.name(directory);
    // The parts of an earlier master's attempts have taken some of the room.
    if (!parent.exists(name)) {
      output.checkRoom(bytes);
      parent.mkdirs(name);
    }
  }

  /** Publishes the result as one file, if the precondition holds. It is safe to repeat. */
  public void commit(OutputFile file, OutputCommitter.Precondition precondition)
      throws IOException {
    publish(() -> committer().commit(file, precondition));
  }

  /** Likewise as a directory of files with these names. */
  public void commit(Map<String, OutputFile> files, OutputCommitter.Precondition precondition)
      throws IOException {
    publish(() -> committer().commit(files, precondition));
  }

  /** Where a caller may put a whole directory that was made elsewhere, for {@link #commitCopy}. */
  public URI copyDirectory() {
    return FileSystems.child(directory, OutputCommitter.RESULT);
  }

  public void commitCopy() throws IOException {
    publish(() -> renamingCommitter().publishDirectory(() -> {}));
  }

  /** Removes the hidden directory, and throws if anything stays that the user must know of. */
  public void cleanUp() throws IOException {
    Optional<URI> kept;
    boolean incomplete;
    try {
      Committer committer = committer();
      incomplete = output.parts() && committer.isPartlyPublished();
      kept = committer.cleanUp();
    } catch (IOException e) {
      throw cleanUpFailure(e);
    }
    if (kept.isPresent()) {
      throw new IOException(
          "The result is complete, and is kept as "
              + FileSystems.display(kept.get())
              + ". Rename it or remove it.");
    }
    if (incomplete) {
      throw new IOException(
          FileSystems.display(output.path())
              + " has no _SUCCESS: the job ended as its files were appearing, so it may hold only"
              + " some of them. Run the job again with --overwrite.");
    }
  }

  /**
   * A directory that is being replaced may have moved, and the user must not delete it unawares.
   */
  private IOException cleanUpFailure(IOException cause) throws IOException {
    IOException failure = new CleanUpException(directory, cause);
    return output.parts() && output.overwrite()
        ? new IOException(
            "If %s has no _SUCCESS, look for its earlier files in %s. %s"
                .formatted(
                    FileSystems.display(output.path()),
                    FileSystems.display(committer().replacedOutput()),
                    failure.getMessage()),
            cause)
        : failure;
  }

  private void publish(RetryPolicy.Step commit) throws IOException {
    try {
      commit.run();
    } catch (FileAlreadyExistsException e) {
      throw output.alreadyExists();
    }
  }

  private Committer committer() throws IOException {
    Directory parent = parent();
    return MultipartUploader.suits(fileSystems, parent.uri())
        ? new MultipartCommitter(
            fileSystems,
            () -> MultipartUploader.open(fileSystems, parent.uri()),
            parent,
            FileSystems.name(directory),
            FileSystems.name(output.path()),
            output.overwrite())
        : renamingCommitter();
  }

  private OutputCommitter renamingCommitter() throws IOException {
    return new OutputCommitter(
        parent(), FileSystems.name(directory), FileSystems.name(output.path()), output.overwrite());
  }

  private Directory parent() throws IOException {
    return Directory.parentOf(fileSystems, directory);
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
                id.substring(0, Math.min(id.length(), MAX_ID_CHARACTERS)),
                HexFormat.of().toHexDigits((int) checksum.getValue())));
  }
}
