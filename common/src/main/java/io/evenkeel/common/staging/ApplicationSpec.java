package io.evenkeel.common.staging;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.JobSubmission;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an application is for. Only its own release reads this: others read an {@link
 * ApplicationHeader}.
 *
 * @param workers 0 if its master runs its job
 * @param job its one job, or null for a standing application
 * @param jobDefaults settings, by key, for the jobs whose clients do not choose their own
 * @param fileSystems those for which it starts with delegation tokens
 * @param served the directory that it was started to serve, if any
 */
public record ApplicationSpec(
    @JsonProperty("release") String release,
    @JsonProperty("staging") URI staging,
    @JsonProperty("workers") int workers,
    @JsonProperty("job") @Nullable JobSubmission job,
    @JsonProperty("jobDefaults") Map<String, String> jobDefaults,
    @JsonProperty("fileSystems") List<URI> fileSystems,
    @JsonProperty("served") @Nullable URI served) {
  public ApplicationSpec {
    jobDefaults = Map.copyOf(jobDefaults);
    fileSystems = List.copyOf(fileSystems);
  }

  @JsonIgnore
  public boolean isStanding() {
    return job == null;
  }

  public boolean runsInMaster() {
    return workers == 0;
  }
}
