package io.evenkeel.common.export;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * A run of a file's bytes for a worker to send. It may be empty, to ask for the checksum alone.
 *
 * @param checksum whether to report the whole file's stored checksum too
 * @param placement where the worker is to write the bytes itself, instead of sending them
 */
public record Segment(
    @JsonProperty("file") SourceFile file,
    @JsonProperty("offset") long offset,
    @JsonProperty("length") long length,
    @JsonProperty("checksum") boolean checksum,
    @JsonProperty("placement") @Nullable Placement placement) {

  /** A place in a file that exists, on a file system that the worker mounts. */
  public record Placement(@JsonProperty("file") URI file, @JsonProperty("offset") long offset) {
    /** Workers write to no file with another ending. */
    public static final String SUFFIX = ".part";

    public Placement {
      if (offset < 0 || !FileSystems.isLocal(file) || !file.getPath().endsWith(SUFFIX)) {
        throw new IllegalArgumentException("Not a place in an unfinished file: " + file);
      }
    }
  }

  public Segment {
    if (offset < 0 || length < 0 || length > file.length() - offset) {
      throw new IllegalArgumentException("Not a part of " + file.display());
    }
  }

  public boolean whole() {
    return length == file.length();
  }
}
