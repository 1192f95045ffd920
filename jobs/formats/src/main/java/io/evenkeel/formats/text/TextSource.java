package io.evenkeel.formats.text;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.FileFormat;
import io.evenkeel.formats.spi.FileGroups;
import io.evenkeel.formats.spi.InputSplit;
import io.evenkeel.formats.spi.ReadFault;
import io.evenkeel.formats.spi.Source;
import java.util.List;
import java.util.Map;

/** An input in any format that has a record a line, in one file or in parts. */
public record TextSource(
    @JsonProperty("name") String name,
    @JsonProperty("files") List<TextFile> files,
    @JsonProperty("grammar") LineSyntax syntax,
    @JsonProperty("shape") Shape shape,
    @JsonProperty("rowsAreKnown") boolean rowsAreKnown)
    implements Source {

  public TextSource {
    files = List.copyOf(files);
  }

  /** For {@link FileFormat#descriptors}: those of every text, and a format's own syntax. */
  public static Map<String, Class<?>> descriptors(String kind, Class<? extends LineSyntax> syntax) {
    return Map.of("text", TextSource.class, "lines", TextSplit.class, kind, syntax);
  }

  /** A guess, if it is compressed. */
  private long textBytes() {
    return files.stream().mapToLong(TextFile::textBytes).sum();
  }

  @Override
  public ElementType naturalType() {
    return ElementType.FLOAT64;
  }

  @Override
  public List<PinnedFile> pinned() {
    return files.stream().map(TextFile::file).toList();
  }

  @Override
  public Source copiedTo(Map<PinnedFile, PinnedFile> copies) {
    List<TextFile> copied =
        files.stream()
            .map(part -> part.copiedTo(copies.getOrDefault(part.file(), part.file())))
            .toList();
    return new TextSource(name, copied, syntax, shape, rowsAreKnown);
  }

  @Override
  public boolean columnsAreKnown() {
    return syntax.columnsAreKnown();
  }

  @Override
  public int firstColumn(int minIndex) {
    return syntax.firstColumn(minIndex);
  }

  @Override
  public Contents contents() {
    return syntax.contents();
  }

  @Override
  public List<InputSplit> splits(int workers) {
    List<TextFile> filled = files.stream().filter(file -> file.file().length() > 0).toList();
    return FileGroups.byBytes(filled, TextFile::textBytes, TextFile::divisible, workers).stream()
        .<InputSplit>map(group -> new TextSplit(syntax, group))
        .toList();
  }

  @Override
  public String describeSize() {
    return Quantities.bytes(textBytes()) + " of text";
  }

  @Override
  public String describeFault(ReadFault fault, long records) {
    return fault.column() == 0 && syntax.declaredRecords().isPresent()
        ? "%s It declares %s, and %s were read."
            .formatted(fault.describe(), declared(), Quantities.number(records))
        : fault.describe();
  }

  @Override
  public void checkRecords(long records) {
    if (syntax.declaredRecords().orElse(records) != records) {
      throw new BadInputException(
          "%s declares %s, but holds %s. Copy or save it again, or correct its size line."
              .formatted(name, declared(), Quantities.number(records)));
    }
  }

  private String declared() {
    long count = syntax.declaredRecords().orElseThrow();
    return Quantities.number(count) + (count == 1 ? " entry" : " entries");
  }
}
