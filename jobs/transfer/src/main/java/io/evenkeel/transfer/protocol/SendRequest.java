package io.evenkeel.transfer.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/**
 * Asks a worker for ranges. The response is the bytes of each range that has no shared target, in
 * order, and then a {@link SendReport} in JSON. A range that cannot be read is padded with zeros.
 * Spaces before the report are keep-alives.
 */
public record SendRequest(@JsonProperty("segments") List<FileRange> ranges) {
  public static final int MAX_RANGES = 256;

  public SendRequest {
    ranges = List.copyOf(ranges);
    if (ranges.size() > MAX_RANGES) {
      throw new IllegalArgumentException("More than " + MAX_RANGES + " ranges");
    }
  }
}
