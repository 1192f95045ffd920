package io.evenkeel.formats.text;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.io.Compression;
import io.evenkeel.formats.io.PinnedFile;

/**
 * A text file, or one part of a directory.
 *
 * @param name as the user knows it, even once it has been uploaded
 * @param divisible whether it is known to be neither compressed nor in UTF-16, so that reading can
 *     begin at any byte
 * @param dataOffset lines that begin before this byte of its text are not data
 */
public record TextFile(
    @JsonProperty("file") PinnedFile file,
    @JsonProperty("name") String name,
    @JsonProperty("divisible") boolean divisible,
    @JsonProperty("dataOffset") long dataOffset) {
  private static final int USUAL_COMPRESSION = 3;

  /** A guess, if it is compressed. */
  public long textBytes() {
    boolean compressed = Compression.hasCodecExtension(name);
    return file.length() * (compressed && !divisible ? USUAL_COMPRESSION : 1);
  }

  public TextFile undivided() {
    return new TextFile(file, name, false, dataOffset);
  }

  TextFile copiedTo(PinnedFile copy) {
    return new TextFile(copy, name, divisible, dataOffset);
  }
}
