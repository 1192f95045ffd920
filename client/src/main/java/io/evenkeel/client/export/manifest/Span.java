package io.evenkeel.client.export.manifest;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.export.Crc;

/** A run of bytes that has arrived, by its place in a file and its CRCs. */
public record Span(@JsonProperty("offset") long offset, @JsonProperty("crc") Crc crc) {
  public long end() {
    return offset + crc.length();
  }

  public Span shifted(long distance) {
    return new Span(offset + distance, crc);
  }
}
