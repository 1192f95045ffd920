package io.evenkeel.transfer.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobStaging;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.fs.Path;

/**
 * An export, as far as the master needs to know it. The client lists the files and submits them to
 * the job as it goes, because only it can tell which bytes are missing.
 *
 * @param destination for listings only
 * @param preferredHosts where the first blocks are, the host with the most bytes first
 * @param knownBytes how much the client had found to send when it submitted the job
 */
public record ExportRequest(
    @JsonProperty("sources") List<URI> sources,
    @JsonProperty("destination") String destination,
    @JsonProperty("hosts") List<String> preferredHosts,
    @JsonProperty("knownBytes") long knownBytes)
    implements JobRequest {
  public ExportRequest {
    sources = List.copyOf(sources);
    preferredHosts = List.copyOf(preferredHosts);
    if (sources.isEmpty()) {
      throw new IllegalArgumentException("An export needs a source");
    }
  }

  @Override
  public List<URI> paths() {
    return sources;
  }

  @Override
  public boolean usesTransferSlots() {
    return true;
  }

  @Override
  public String describe() {
    String others = sources.size() == 1 ? "" : " and " + (sources.size() - 1) + " more";
    return "export " + new Path(sources.get(0)).toUri().getPath() + others + " " + destination;
  }

  @Override
  public JobRequest stage(JobStaging staging) {
    staging.say(
        "The workers read a file: source themselves, so every node must mount it. If they do not,"
            + " use --local.");
    return this;
  }
}
