package io.evenkeel.common.export;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/**
 * Asks a worker for segments. Its answer is the bytes of each one that has no placement, end to
 * end, and then a {@link SendReport} in JSON. A segment that cannot be read is made up to its
 * length with zeros. Spaces before the report show that the worker is still at work.
 */
public record SendRequest(@JsonProperty("segments") List<Segment> segments) {
  public static final int MOST_SEGMENTS = 256;

  public SendRequest {
    segments = List.copyOf(segments);
    if (segments.size() > MOST_SEGMENTS) {
      throw new IllegalArgumentException("More than " + MOST_SEGMENTS + " segments");
    }
  }
}
