package io.evenkeel.transfer.export.output;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.transfer.source.SourceEntry;
import java.nio.file.Path;
import java.util.List;

/**
 * One file at the destination.
 *
 * @param sources the files that are concatenated into it: one, unless it is merged
 * @param deferred whether it is renamed into place only when everything else has succeeded
 */
public record TargetFile(
    Path path, ManifestRecord.Identity identity, List<SourceEntry> sources, boolean deferred) {
  public static final String SUCCESS_MARKER = "_SUCCESS";

  public long length() {
    return sources.stream().mapToLong(SourceEntry::length).sum();
  }

  public boolean isSuccessMarker() {
    return path.endsWith(SUCCESS_MARKER);
  }

  public String display() {
    return FileSystems.display(path);
  }
}
