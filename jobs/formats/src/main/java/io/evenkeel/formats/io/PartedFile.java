package io.evenkeel.formats.io;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RangeReader;
import io.evenkeel.formats.commit.PartFile;
import java.net.URI;
import java.util.List;

/**
 * A job's working file, read in the parts that its attempts wrote. Joining them would take a copy,
 * or work by the master between two stages.
 *
 * @param path the directory of the parts
 */
public record PartedFile(
    @JsonProperty("path") URI path, @JsonProperty("pieces") List<PartFile> pieces)
    implements LogicalFile {

  public PartedFile {
    pieces = pieces.stream().filter(piece -> piece.length() > 0).toList();
  }

  @Override
  public long length() {
    return pieces.stream().mapToLong(PartFile::length).sum();
  }

  @Override
  public RangeReader open(FileSystems fileSystems) {
    return new PartedReader(fileSystems, this);
  }

  /** Nothing writes to an accepted part. */
  @Override
  public void check(FileSystems fileSystems) {}
}
