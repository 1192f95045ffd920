package io.evenkeel.shell.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.shell.command.RunOptions;
import io.evenkeel.shell.command.ShellCommand;
import io.evenkeel.shell.command.TaskFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;

/**
 * Shell commands to run. They travel as the packed file, because a request is kept in messages, in
 * the journal and in every container's memory.
 *
 * @param name what messages call the task file
 * @param packedFile deflated, in Base64
 * @param skippedLines a set of line numbers, as bits in Base64
 * @param resultsName what messages call the results directory, which may be a copy of this run's
 */
public record RunRequest(
    @JsonProperty("name") String name,
    @JsonProperty("packedFile") String packedFile,
    @JsonProperty("skippedLines") String skippedLines,
    @JsonProperty("repeatable") boolean repeatable,
    @JsonProperty("options") RunOptions options,
    @JsonProperty("resultsName") String resultsName)
    implements JobRequest {
  private static final int MAX_PREFERRED_WORKERS = 8;

  public static RunRequest of(
      String name,
      byte[] file,
      BitSet skipped,
      boolean repeatable,
      RunOptions options,
      String resultsName)
      throws IOException {
    try (InputStream packed = new DeflaterInputStream(new ByteArrayInputStream(file))) {
      Base64.Encoder base64 = Base64.getEncoder();
      return new RunRequest(
          name,
          base64.encodeToString(packed.readAllBytes()),
          base64.encodeToString(skipped.toByteArray()),
          repeatable,
          options,
          resultsName);
    }
  }

  /** Every command of the file, the skipped ones included. */
  public List<ShellCommand> commands() {
    byte[] packed = Base64.getDecoder().decode(packedFile);
    try (InputStream file = new InflaterInputStream(new ByteArrayInputStream(packed))) {
      return TaskFile.parse(name, TaskFile.read(name, file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public BitSet skipped() {
    return BitSet.valueOf(Base64.getDecoder().decode(skippedLines));
  }

  @Override
  public List<URI> paths() {
    return List.of(options.results());
  }

  @Override
  public String describe() {
    return "run " + name;
  }

  /** Costs have no unit, so they do not say how long the job is. */
  @Override
  public Optional<Integer> preferredWorkers() {
    int toRun = commands().size() - skipped().cardinality();
    return Optional.of(Math.max(1, Math.min(MAX_PREFERRED_WORKERS, toRun)));
  }
}
