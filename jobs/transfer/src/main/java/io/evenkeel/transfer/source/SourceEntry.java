package io.evenkeel.transfer.source;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.lease.RangeBatch;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * A file or directory in a listing.
 *
 * @param blocks those of a file, if they were asked for and its file system has real ones
 */
public record SourceEntry(
    @JsonProperty("name") String name,
    @JsonProperty("kind") Kind kind,
    @JsonProperty("file") SourceFile file,
    @JsonProperty("attributes") Attributes attributes,
    @JsonProperty("blocks") List<RangeBatch.BlockRange> blocks) {

  private static final long NOMINAL_BLOCK_BYTES = 128 << 20;

  /** The type of an entry. */
  public enum Kind {
    @JsonProperty("FILE")
    FILE("file"),
    @JsonProperty("DIRECTORY")
    DIRECTORY("directory"),
    /** A device, a pipe, or a link to anything but a file. */
    @JsonProperty("OTHER")
    OTHER("other");

    private final String word;

    Kind(String word) {
      this.word = word;
    }

    /** Its name in a listing for users. */
    public String word() {
      return word;
    }
  }

  /** What {@code --preserve} keeps, beside the time of the last change. */
  public record Attributes(
      @JsonProperty("mode") int mode,
      @JsonProperty("owner") String owner,
      @JsonProperty("group") String group,
      @JsonProperty("accessedMillis") long accessedMillis) {}

  public SourceEntry {
    blocks = List.copyOf(blocks);
  }

  /** The same file, for a copy by another name. */
  public SourceEntry named(String other) {
    return new SourceEntry(other, kind, file, attributes, blocks);
  }

  /** Cuts a range at the file's blocks. */
  public List<RangeBatch.BlockRange> blocksIn(Range range) {
    List<RangeBatch.BlockRange> within = new ArrayList<>();
    long at = range.from();
    for (RangeBatch.BlockRange stored : blocks) {
      long to = Math.min(range.to(), stored.range().to());
      if (at < to) {
        within.add(new RangeBatch.BlockRange(new Range(at, to), stored.hosts()));
        at = to;
      }
    }
    // Past the listed blocks lies the end of an open file, or all of a file without locations.
    for (; at < range.to(); at += NOMINAL_BLOCK_BYTES) {
      Range rest = new Range(at, Math.min(range.to(), at + NOMINAL_BLOCK_BYTES));
      within.add(new RangeBatch.BlockRange(rest, List.of()));
    }
    return within;
  }

  public Instant modified() {
    return Instant.EPOCH.plusNanos(file.modifiedNanos());
  }

  public URI path() {
    return file.path();
  }

  public long length() {
    return file.length();
  }

  public boolean directory() {
    return kind == Kind.DIRECTORY;
  }
}
