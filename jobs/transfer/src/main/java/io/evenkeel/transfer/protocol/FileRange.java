package io.evenkeel.transfer.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.transfer.source.SourceFile;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * A range of a file for a worker to send. It may be empty, to ask for the checksum alone.
 *
 * @param checksum whether to report the whole file's stored checksum too
 * @param sharedTarget with {@code --shared}, where the worker writes the bytes instead of sending
 *     them
 */
public record FileRange(
    @JsonProperty("file") SourceFile file,
    @JsonProperty("offset") long offset,
    @JsonProperty("length") long length,
    @JsonProperty("checksum") boolean checksum,
    @JsonProperty("placement") @Nullable SharedTarget sharedTarget) {

  /** An offset in an existing partial file, on a file system that the worker mounts. */
  public record SharedTarget(@JsonProperty("file") URI file, @JsonProperty("offset") long offset) {
    /** Workers write to no file with another ending. */
    public static final String SUFFIX = ".part";

    public SharedTarget {
      if (offset < 0 || !FileSystems.isLocal(file) || !file.getPath().endsWith(SUFFIX)) {
        throw new IllegalArgumentException("Not an offset in a partial file: " + file);
      }
    }
  }

  public FileRange {
    if (offset < 0 || length < 0 || length > file.length() - offset) {
      throw new IllegalArgumentException("Not a range of " + file.display());
    }
  }

  public boolean whole() {
    return length == file.length();
  }
}
