package io.evenkeel.common.staging;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.Release;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The fields of an {@link ApplicationSpec} that are the same in every release. A client of any
 * release can read these, though perhaps not the job's request.
 *
 * @param recordedRelease null in 0.1.0, which did not record it
 */
public record ApplicationHeader(
    @JsonProperty("release") @Nullable String recordedRelease,
    @JsonProperty("job") @Nullable JobHeader job) {
  /** The one job of an application that is not a standing one. */
  public record JobHeader(@JsonProperty("id") String id) {}

  public String release() {
    return requireNonNullElse(recordedRelease, "0.1.0");
  }

  public boolean isOfAnotherRelease() {
    return !release().equals(Release.VERSION);
  }

  public Optional<String> jobId() {
    return Optional.ofNullable(job).map(JobHeader::id);
  }
}
