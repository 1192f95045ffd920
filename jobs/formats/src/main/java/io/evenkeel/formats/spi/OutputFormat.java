package io.evenkeel.formats.spi;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.formats.io.Compression;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * How a result is written. Its parts are compressed one by one, which gzip allows.
 *
 * @param extension that of a {@link FileFormat}, or empty for a working file
 * @param parts whether it is a directory of files, each of whole rows
 */
public record OutputFormat(
    @JsonProperty("extension") String extension,
    @JsonProperty("gzipped") boolean gzipped,
    @JsonProperty("type") ElementType type,
    @JsonProperty("parts") boolean parts) {
  /** As in Spark, for a directory whose name has no extension. */
  private static final String DEFAULT_FOR_PARTS = ".parquet";

  /**
   * The format that an output's name asks for.
   *
   * @throws BadInputException if it asks for none
   */
  public static OutputFormat of(OutputSpec output, ElementType type) {
    String name = FileSystems.name(output.path()).toLowerCase(Locale.ROOT);
    String extension =
        output.parts() && !name.matches(".+\\.[a-z]\\w*")
            ? DEFAULT_FOR_PARTS
            : FileFormats.extensionOf(name);
    Predicate<Encoder> suits = encoder -> !output.parts() || encoder.has(Encoder.Trait.IDS);
    if (FileFormats.encoder(extension).filter(suits).isEmpty()) {
      throw new BadInputException(
          "%s does not %s. Its name must end in %s, and then perhaps .gz."
              .formatted(
                  FileSystems.display(output.path()),
                  output.parts()
                      ? "name a format that --parts can write"
                      : "say which format to write",
                  FileFormats.writableExtensions(suits)));
    }
    OutputFormat format = new OutputFormat(extension, name.endsWith(".gz"), type, output.parts());
    if (format.gzipped() && format.has(Encoder.Trait.COMPRESSED)) {
      throw new BadInputException(
          "%s would be compressed twice, and no reader would open it. Leave .gz out of its name."
              .formatted(FileSystems.display(output.path())));
    }
    return format;
  }

  /** Bare little-endian values, as in a working file. */
  public static OutputFormat binary(ElementType type) {
    return new OutputFormat("", false, type, false);
  }

  /** How a product is stored if it must be converted before it is an output. */
  public static OutputFormat intermediate(ElementType type) {
    return new OutputFormat(".npy", false, type, false);
  }

  public Encoder encoder() {
    return extension.isEmpty()
        ? new RawEncoder(schema -> new byte[0])
        : FileFormats.encoder(extension).orElseThrow();
  }

  public boolean has(Encoder.Trait trait) {
    return encoder().has(trait) || (parts && trait == Encoder.Trait.WHOLE_ROWS);
  }

  /** The name of one of a directory's files. */
  public String partName(int index) {
    return String.format(Locale.ROOT, "part-%05d%s%s", index, extension, gzipped ? ".gz" : "");
  }

  /**
   * Whether the sparse matrix that these inputs give is written as a list of entries, and not with
   * its zeros. Text is a list only for inputs that were lists of ids.
   */
  public boolean lists(Source... inputs) {
    if (has(Encoder.Trait.SPARSE_MATRIX)) {
      return Stream.of(inputs).anyMatch(Source::holdsSparse);
    }
    return has(Encoder.Trait.ENTRIES)
        && Stream.of(inputs).allMatch(Source::holdsSparse)
        && (has(Encoder.Trait.VECTORS)
            || Stream.of(inputs).anyMatch(input -> input.contents().entriesHaveIds()));
  }

  /** Whether the parts of a working file can be its parts as they are. */
  public boolean writesBinary() {
    return has(Encoder.Trait.RAW_VALUES) && !gzipped;
  }

  /** The header as it is stored. */
  public byte[] header(Encoder.Schema schema) {
    return stored(encoder().header(schema));
  }

  /** The same, for dense values without ids or names. */
  public byte[] header(Shape shape) {
    return header(new Encoder.Schema(shape, type, null, Encoder.Table.NONE));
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
