package io.evenkeel.common.export;

import io.evenkeel.common.lease.Parcel;
import java.net.URI;
import java.util.List;

/**
 * What a listing says of one name.
 *
 * @param blocks those of a file, if they were asked for and its file system has real ones
 */
public record Entry(
    String name, Kind kind, SourceFile file, Attributes attributes, List<Parcel.Block> blocks) {

  /** What stands at a name. */
  public enum Kind {
    FILE,
    DIRECTORY,
    /** A device, a pipe, or a link to anything but a file. */
    OTHER
  }

  /** What {@code --preserve} keeps, beside the time of the last change. */
  public record Attributes(int mode, String owner, String group, long accessedMillis) {}

  public Entry {
    blocks = List.copyOf(blocks);
  }

  /** The same file, for a copy by another name. */
  public Entry named(String other) {
    return new Entry(other, kind, file, attributes, blocks);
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
