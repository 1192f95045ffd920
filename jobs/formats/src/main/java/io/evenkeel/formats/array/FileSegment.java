package io.evenkeel.formats.array;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.io.Compression;
import io.evenkeel.formats.io.PinnedFile;
import java.io.IOException;
import java.util.Map;

/**
 * A run of a file's bytes, such as a member of a zip archive.
 *
 * @param name for messages
 * @param storedBytes its length in the file
 * @param bytes its length once decoded, or -1 if that is not known
 * @param crc the CRC-32 of the decoded bytes, or -1
 */
public record FileSegment(
    @JsonProperty("name") String name,
    @JsonProperty("file") PinnedFile file,
    @JsonProperty("offset") long offset,
    @JsonProperty("storedBytes") long storedBytes,
    @JsonProperty("encoding") Encoding encoding,
    @JsonProperty("bytes") long bytes,
    @JsonProperty("crc") long crc) {
  /** One worker reads so little at once, and can then check its CRC. */
  static final long MIN_DIVISIBLE_BYTES = 8 << 20;

  /** How the bytes are stored. */
  public enum Encoding {
    @JsonProperty("PLAIN")
    PLAIN,
    /** A zip member's bare deflate stream. */
    @JsonProperty("DEFLATED")
    DEFLATED,
    /** The whole file is compressed. */
    @JsonProperty("COMPRESSED")
    COMPRESSED
  }

  /** A whole file, which may be compressed. */
  public static FileSegment of(FileSystems fileSystems, PinnedFile file) throws IOException {
    return Compression.isPlain(fileSystems, file)
        ? plain(file)
        : new FileSegment(
            FileSystems.display(file.path()), file, 0, file.length(), Encoding.COMPRESSED, -1, -1);
  }

  /** A whole file, as it is. */
  static FileSegment plain(PinnedFile file) {
    String name = FileSystems.display(file.path());
    return new FileSegment(name, file, 0, file.length(), Encoding.PLAIN, file.length(), -1);
  }

  /**
   * A whole file, of a format that cannot be read as a stream.
   *
   * @throws BadInputException if its name says that it is compressed
   */
  public static FileSegment uncompressed(PinnedFile file) {
    FileSegment whole = plain(file);
    if (Compression.hasCodecExtension(whole.name())) {
      throw new BadInputException(
          whole.name() + " cannot be read compressed. Decompress it first.");
    }
    return whole;
  }

  /** Whether it is read by byte range, or else from its start to its end. */
  public boolean allowsRanges() {
    return encoding == Encoding.PLAIN && (crc < 0 || bytes >= MIN_DIVISIBLE_BYTES);
  }

  /** Its first bytes, or all of a shorter one. */
  public byte[] readStart(FileSystems fileSystems, int count) throws IOException {
    try (FileSegmentReader in = new FileSegmentReader(fileSystems, this)) {
      return in.readStart(count);
    }
  }

  public FileSegment copiedTo(Map<PinnedFile, PinnedFile> copies) {
    PinnedFile copy = copies.getOrDefault(file, file);
    return new FileSegment(name, copy, offset, storedBytes, encoding, bytes, crc);
  }

  public BadInputException damaged(String fault) {
    return new BadInputException(name + " is damaged: " + fault + ". Copy or save it again.");
  }
}
