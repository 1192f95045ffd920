package io.evenkeel.common.export;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What became of each segment of a {@link SendRequest}, in order. */
public record SendReport(List<Result> results) {
  /** Without a fault, the bytes are those of the pinned version. */
  public record Result(Crc crc, @Nullable StoredChecksum checksum, @Nullable Fault fault) {}

  /** Why a segment's bytes are not to be used. The reason is a phrase to follow the file's name. */
  public record Fault(Kind kind, String reason) {}

  /** Whose fault it is. */
  public enum Kind {
    /** The file is no longer the pinned version. */
    CHANGED,
    /** No worker could read it. */
    UNREADABLE,
    /** Another worker might do better. */
    DOUBTFUL,
    /** The placement could not be written. */
    UNWRITABLE,
    /** The worker cannot open the placement's file. */
    NOT_SHARED
  }

  public SendReport {
    results = List.copyOf(results);
  }
}
