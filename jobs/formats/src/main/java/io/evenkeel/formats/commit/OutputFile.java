package io.evenkeel.formats.commit;

import java.util.List;

/**
 * What the committer joins into one file.
 *
 * @param header what comes before the parts, if the first does not hold it
 */
// Files are never compared.
@SuppressWarnings("ArrayRecordComponent")
public record OutputFile(byte[] header, List<PartFile> parts, byte[] footer) {
  public OutputFile(byte[] header, List<PartFile> parts) {
    this(header, parts, new byte[0]);
  }

  public long length() {
    return header.length + parts.stream().mapToLong(PartFile::length).sum() + footer.length;
  }
}
