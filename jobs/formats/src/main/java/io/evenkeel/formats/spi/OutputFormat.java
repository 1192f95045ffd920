package io.evenkeel.formats.spi;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.io.Compression;
import io.evenkeel.formats.matrix.ElementType;
import java.net.URI;
import java.util.List;
import java.util.Locale;

/**
 * How a result is written. Its parts are compressed one by one, which gzip allows.
 *
 * @param extension that of a {@link FileFormat}, or empty for a working file
 */
public record OutputFormat(
    @JsonProperty("extension") String extension,
    @JsonProperty("gzipped") boolean gzipped,
    @JsonProperty("type") ElementType type) {
  /**
   * The format that a file's name asks for.
   *
   * @throws BadInputException if it asks for none
   */
  public static OutputFormat of(URI path, ElementType type) {
    String name = FileSystems.display(path);
    String extension = FileFormats.extensionOf(name);
    if (FileFormats.encoder(extension).isEmpty()) {
      throw new BadInputException(
          "%s does not say which format to write. Its name must end in %s, and then perhaps .gz."
              .formatted(name, FileFormats.writableExtensions(encoder -> true)));
    }
    return new OutputFormat(extension, name.toLowerCase(Locale.ROOT).endsWith(".gz"), type);
  }

  /** Bare little-endian values, as in a working file. */
  public static OutputFormat binary(ElementType type) {
    return new OutputFormat("", false, type);
  }

  public Encoder encoder() {
    return extension.isEmpty()
        ? new RawEncoder(schema -> new byte[0])
        : FileFormats.encoder(extension).orElseThrow();
  }

  public boolean has(Encoder.Trait trait) {
    return encoder().has(trait);
  }

  /** Whether the parts of a working file can be its parts as they are. */
  public boolean writesBinary() {
    return has(Encoder.Trait.RAW_VALUES) && !gzipped;
  }

  /** The header as it is stored. */
  public byte[] header(Encoder.Schema schema) {
    return stored(encoder().header(schema));
  }

  /** The footer as it is stored. */
  public byte[] footer(Encoder.Schema schema, List<Encoder.WrittenPart> parts) {
    byte[] footer = encoder().footer(schema, parts);
    return footer.length == 0 ? footer : stored(footer);
  }

  private byte[] stored(byte[] plain) {
    return gzipped ? Compression.gzip(plain) : plain;
  }
}
