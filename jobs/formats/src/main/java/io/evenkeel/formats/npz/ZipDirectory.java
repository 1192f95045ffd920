package io.evenkeel.formats.npz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RangeReader;
import io.evenkeel.formats.array.FileSegment;
import io.evenkeel.formats.io.PinnedFile;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;

/**
 * The central directory of a zip archive, with or without zip64. The JDK reads one only from a
 * local file, and does not tell where a member's bytes lie.
 */
final class ZipDirectory {
  private static final int MAX_BYTES = 4 << 20;
  private static final int END = 0x06054b50;
  private static final int END_BYTES = 22;
  private static final int ZIP64_LOCATOR = 0x07064b50;
  private static final int ZIP64_LOCATOR_BYTES = 20;
  private static final int ZIP64_END = 0x06064b50;
  private static final int ZIP64_EXTRA = 1;
  private static final long IN_ZIP64_EXTRA = 0xffffffffL;
  private static final int ENTRY = 0x02014b50;
  private static final int ENTRY_BYTES = 46;
  private static final int LOCAL_HEADER = 0x04034b50;
  private static final int LOCAL_HEADER_BYTES = 30;

  /** Deflate spends at least two bits on 258 bytes. */
  private static final int MAX_DEFLATE_RATIO = 1032;

  private record Member(
      int flags, int method, long crc, long bytes, long storedBytes, long headerOffset) {}

  private final FileSystems fileSystems;
  private final FileSegment archive;
  private final Map<String, Member> members = new LinkedHashMap<>();

  ZipDirectory(FileSystems fileSystems, PinnedFile file) throws IOException {
    this.fileSystems = fileSystems;
    this.archive = FileSegment.uncompressed(file);
    try {
      readDirectory();
    } catch (IndexOutOfBoundsException | BufferUnderflowException e) {
      throw archive.damaged("an entry of its zip directory is cut off");
    }
  }

  String name() {
    return archive.name();
  }

  Set<String> members() {
    return members.keySet();
  }

  /** Finds a member's bytes. */
  FileSegment open(String name) throws IOException {
    Member member = members.get(name);
    if (member == null) {
      throw archive.damaged("it lacks " + name);
    }
    boolean deflated = member.method == ZipEntry.DEFLATED;
    if ((member.flags & 1) != 0 || (!deflated && member.method != ZipEntry.STORED)) {
      throw new BadInputException(
          archive.name()
              + " is encrypted, or compressed otherwise than by deflate. Save it again with"
              + " numpy.savez or numpy.savez_compressed.");
    }
    ByteBuffer header = read(member.headerOffset, LOCAL_HEADER_BYTES);
    long offset =
        member.headerOffset + LOCAL_HEADER_BYTES + header.getChar(26) + header.getChar(28);
    if (header.getInt(0) != LOCAL_HEADER
        || Math.min(member.bytes, member.storedBytes) < 0
        || member.storedBytes > archive.bytes() - offset
        || member.bytes > member.storedBytes * (deflated ? MAX_DEFLATE_RATIO : 1)) {
      throw archive.damaged(name + " cannot have the place and the length that its entry gives");
    }
    return new FileSegment(
        name + " in " + archive.name(),
        archive.file(),
        offset,
        member.storedBytes,
        deflated ? FileSegment.Encoding.DEFLATED : FileSegment.Encoding.PLAIN,
        member.bytes,
        member.crc);
  }

  private void readDirectory() throws IOException {
    // A comment of up to 64 KiB may follow the end record.
    long tailBytes = Math.min(archive.bytes(), ZIP64_LOCATOR_BYTES + END_BYTES + 0xffff);
    ByteBuffer tail = read(archive.bytes() - tailBytes, tailBytes);
    int end = tail.limit() - END_BYTES;
    while (end >= 0 && tail.getInt(end) != END) {
      end--;
    }
    if (end < 0) {
      throw new BadInputException(
          archive.name()
              + " is cut off or is no zip archive: it ends without a directory. Copy or save it"
              + " again, and do not compress it further.");
    }
    int locator = end - ZIP64_LOCATOR_BYTES;
    if (locator < 0 || tail.getInt(locator) != ZIP64_LOCATOR) {
      addMembers(read(unsigned(tail, end + 16), unsigned(tail, end + 12)), tail.getChar(end + 10));
      return;
    }
    ByteBuffer end64 = read(tail.getLong(locator + 8), 56);
    if (end64.getInt(0) != ZIP64_END) {
      throw archive.damaged("its zip64 directory is missing");
    }
    addMembers(read(end64.getLong(48), end64.getLong(40)), end64.getLong(32));
  }

  /** The directory has no checksum, and one wrong length in it could hide the entries after. */
  private void addMembers(ByteBuffer entries, long count) {
    long found = 0;
    for (; entries.hasRemaining(); found++) {
      addMember(entries);
    }
    if (found != count) {
      throw archive.damaged("its zip directory lists %s of %s members".formatted(found, count));
    }
  }

  private void addMember(ByteBuffer entries) {
    ByteBuffer entry = entries.slice().order(ByteOrder.LITTLE_ENDIAN);
    if (entry.getInt(0) != ENTRY) {
      throw archive.damaged("its zip directory holds something else than entries");
    }
    int extra = ENTRY_BYTES + entry.getChar(28);
    int comment = extra + entry.getChar(30);
    String name = UTF_8.decode(entry.slice(ENTRY_BYTES, extra - ENTRY_BYTES)).toString();
    long[] fields = {unsigned(entry, 24), unsigned(entry, 20), unsigned(entry, 42)};
    for (int at = extra; at + 4 <= comment; at += 4 + entry.getChar(at + 2)) {
      int next = at + 4;
      for (int i = 0; i < fields.length && entry.getChar(at) == ZIP64_EXTRA; i++) {
        if (fields[i] == IN_ZIP64_EXTRA) {
          fields[i] = entry.getLong(next);
          next += Long.BYTES;
        }
      }
    }
    members.put(
        name,
        new Member(
            entry.getChar(8),
            entry.getChar(10),
            unsigned(entry, 16),
            fields[0],
            fields[1],
            fields[2]));
    entries.position(Math.min(entries.limit(), entries.position() + comment + entry.getChar(32)));
  }

  private ByteBuffer read(long offset, long length) throws IOException {
    if (offset < 0 || length < 0 || length > archive.bytes() - offset) {
      throw archive.damaged("its zip directory points outside it");
    }
    if (length > MAX_BYTES) {
      throw new BadInputException(
          "%s has a zip directory past the limit of %s. Save the matrix in a file of its own."
              .formatted(archive.name(), Quantities.bytes(MAX_BYTES)));
    }
    ByteBuffer bytes = ByteBuffer.allocate((int) length).order(ByteOrder.LITTLE_ENDIAN);
    try (RangeReader in = archive.file().open(fileSystems)) {
      in.read(offset, bytes);
    }
    return bytes.flip();
  }

  private static long unsigned(ByteBuffer bytes, int at) {
    return Integer.toUnsignedLong(bytes.getInt(at));
  }
}
