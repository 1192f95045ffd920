package io.evenkeel.appmaster.journal;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.job.RequestReference;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.staging.StagingDirectory;
import io.evenkeel.common.staging.StoredJson;
import io.evenkeel.common.staging.TokenStore;
import java.io.DataOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.fs.Path;

/**
 * Keeps each large request in a file of the staging directory, from its submission until its job
 * has been cleaned up. So no message or journal entry grows with a job's input, workers never read
 * the request, and the master does not hold those of ended jobs.
 */
public final class LargeRequestStore {
  /** Below this, writing and reading a file would cost a job more than carrying its request. */
  private static final int MAX_INLINE_BYTES = 64 << 10;

  /** A request's objects take about twice its JSON, and the master has other jobs. */
  private static final int HEAP_PER_BYTE = 4;

  private static final int BUFFER_BYTES = 64 << 10;

  /** The envelope of {@link StoredJson}, which would hold several copies of the JSON at once. */
  private record RequestEnvelope(
      @JsonProperty("version") int version, @JsonProperty("content") JobRequest content) {}

  private final FileSystems fileSystems;

  public LargeRequestStore(FileSystems fileSystems) {
    this.fileSystems = fileSystems;
  }

  /** The submission as it is to be sent: unchanged, or with a reference to a new file. */
  public JobSubmission offload(JobSubmission job, StagingDirectory staging) throws IOException {
    JobRequest request = job.request();
    // A transfer names no more than its command line does, and containers start by its kind.
    if (request.usesTransferSlots() || Json.fitsIn(MAX_INLINE_BYTES, request)) {
      return job;
    }
    String name = job.id() + ".json.gz";
    long bytes = fileSystems.retryPolicy().call(() -> write(request, staging, name));
    return job.withRequest(
        new RequestReference(
            staging.file(name).toUri(),
            bytes,
            request.describe(),
            TokenStore.rootsOf(request.paths())));
  }

  /**
   * The request that a reference stands for. Any other is returned as it is.
   *
   * @throws FileNotFoundException if its job has been cleaned up
   */
  public JobRequest load(JobRequest request) throws IOException {
    return request instanceof RequestReference reference
        ? fileSystems.retryPolicy().call(() -> read(reference.file()))
        : request;
  }

  /** Refuses a request that could exhaust a master's heap of this size, and so end other jobs. */
  public static void checkRoom(JobRequest request, long heapBytes) {
    if (request instanceof RequestReference reference
        && reference.bytes() > heapBytes / HEAP_PER_BYTE) {
      throw new BadInputException(
          "The request to %s takes %s, and this master has room for %s. Raise %s, or use fewer parts or shorter paths."
              .formatted(
                  reference.describe(),
                  Quantities.bytes(reference.bytes()),
                  Quantities.bytes(heapBytes / HEAP_PER_BYTE),
                  Settings.MASTER_MEMORY.key()));
    }
  }

  /** Removes the request's file, if it has one. */
  public void delete(JobRequest request) throws IOException {
    if (request instanceof RequestReference reference) {
      fileSystems.of(reference.file()).delete(new Path(reference.file()), false);
    }
  }

  private static long write(JobRequest request, StagingDirectory staging, String name)
      throws IOException {
    try (OutputStream file = staging.createFile(name);
        var out = new DataOutputStream(new GZIPOutputStream(file, BUFFER_BYTES))) {
      Json.write(new RequestEnvelope(StoredJson.LATEST_VERSION, request), out);
      return out.size();
    }
  }

  private JobRequest read(URI path) throws IOException {
    try (InputStream file = fileSystems.of(path).open(new Path(path));
        InputStream in = new GZIPInputStream(file, BUFFER_BYTES)) {
      RequestEnvelope stored = Json.read(in, RequestEnvelope.class);
      StoredJson.checkVersion(stored.version(), path.toString());
      return stored.content();
    }
  }
}
