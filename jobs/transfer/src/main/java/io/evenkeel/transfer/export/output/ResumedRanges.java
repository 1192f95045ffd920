package io.evenkeel.transfer.export.output;

import io.evenkeel.common.files.NamedFiles;
import io.evenkeel.transfer.export.fetch.ReceivedRange;
import io.evenkeel.transfer.export.output.ManifestRecord.RangeWritten;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The ranges of a target that an earlier run wrote, and that still match their CRCs on disk.
 *
 * @param records disjoint, by offset in the partial file
 */
public record ResumedRanges(@Nullable Path part, NavigableMap<Long, RangeWritten> records) {
  public static ResumedRanges read(TargetFile target, Manifest.History history, Path state)
      throws IOException {
    NavigableMap<Long, RangeWritten> records = new TreeMap<>();
    List<RangeWritten> written = history.written(target.identity());
    if (written.isEmpty()) {
      return new ResumedRanges(null, records);
    }
    Path part = state.resolve(written.get(0).part());
    if (written.get(0).of().equals(target.identity())
        && Files.isRegularFile(part, LinkOption.NOFOLLOW_LINKS)) {
      long length = target.length();
      try (FileChannel file = NamedFiles.open(part)) {
        for (RangeWritten record : written) {
          ReceivedRange received = record.range();
          Map.Entry<Long, RangeWritten> before = records.lowerEntry(received.end());
          if (received.offset() >= 0
              && received.end() > received.offset()
              && received.end() <= length
              && (before == null || before.getValue().range().end() <= received.offset())
              && LocalFiles.crc(file, received.offset(), received.length())
                  .equals(received.crc())) {
            records.put(received.offset(), record);
          }
        }
      }
    }
    return new ResumedRanges(part, records);
  }

  public long bytes() {
    return records.values().stream().mapToLong(record -> record.range().length()).sum();
  }

  /**
   * The ranges of the source that begins at an offset, relative to that source. If they cover it
   * but it was never verified, one is left out, so that fetching it again verifies the file.
   */
  public List<ReceivedRange> within(long offset, long length) {
    Collection<RangeWritten> written = records.subMap(offset, offset + length).values();
    boolean unverified =
        written.stream().mapToLong(record -> record.range().length()).sum() == length
            && written.stream().noneMatch(RangeWritten::verified);
    return written.stream()
        .skip(unverified ? 1 : 0)
        .map(record -> record.range().shifted(-offset))
        .toList();
  }
}
