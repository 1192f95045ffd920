package io.evenkeel.transfer.export.fetch;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.transfer.source.Crc;
import java.util.Collection;

/** A byte range that has arrived, with its CRCs. */
public record ReceivedRange(@JsonProperty("offset") long offset, @JsonProperty("crc") Crc crc) {
  public long length() {
    return crc.length();
  }

  public long end() {
    return offset + length();
  }

  public ReceivedRange shifted(long distance) {
    return new ReceivedRange(offset + distance, crc);
  }

  public static long totalLength(Collection<ReceivedRange> ranges) {
    return ranges.stream().mapToLong(ReceivedRange::length).sum();
  }

  /** The CRCs of adjacent ranges, given in order. */
  public static Crc combinedCrc(Collection<ReceivedRange> ranges) {
    return ranges.stream().map(ReceivedRange::crc).reduce(Crc.EMPTY, Crc::followedBy);
  }
}
