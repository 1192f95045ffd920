package io.evenkeel.common.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.net.URI;
import java.util.List;

/**
 * Stands for a large request in messages, in the journal and in {@code application.json}.
 *
 * @param file the request, as gzipped JSON
 * @param bytes the length of that JSON
 * @param paths the root of each file system that the job needs tokens for
 */
public record RequestReference(
    @JsonProperty("file") URI file,
    @JsonProperty("bytes") long bytes,
    @JsonProperty("description") String description,
    @JsonProperty("paths") List<URI> paths)
    implements JobRequest {
  public RequestReference {
    paths = List.copyOf(paths);
  }

  @Override
  public String describe() {
    return description;
  }
}
