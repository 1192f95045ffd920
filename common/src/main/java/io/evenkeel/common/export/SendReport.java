package io.evenkeel.common.export;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What became of each segment of a {@link SendRequest}, in order. */
public record SendReport(@JsonProperty("results") List<Result> results) {
  /** Without a fault, the bytes are those of the pinned version. */
  public record Result(
      @JsonProperty("crc") Crc crc,
      @JsonProperty("checksum") @Nullable StoredChecksum checksum,
      @JsonProperty("fault") @Nullable Fault fault) {}

  /** Why a segment's bytes are not to be used. The reason is a phrase to follow the file's name. */
  public record Fault(@JsonProperty("kind") Kind kind, @JsonProperty("reason") String reason) {}

  /** Whose fault it is. */
  public enum Kind {
    /** The file is no longer the pinned version. */
    @JsonProperty("CHANGED")
    CHANGED,
    /** No worker could read it. */
    @JsonProperty("UNREADABLE")
    UNREADABLE,
    /** Another worker might do better. */
    @JsonProperty("DOUBTFUL")
    DOUBTFUL,
    /** The placement could not be written. */
    @JsonProperty("UNWRITABLE")
    UNWRITABLE,
    /** The worker cannot open the placement's file. */
    @JsonProperty("NOT_SHARED")
    NOT_SHARED
  }

  public SendReport {
    results = List.copyOf(results);
  }
}
