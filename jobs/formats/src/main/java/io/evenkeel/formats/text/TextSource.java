package io.evenkeel.formats.text;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import java.util.List;
import java.util.Map;

/** A table or a Matrix Market file, in one file or in parts. */
public record TextSource(
    @JsonProperty("name") String name,
    @JsonProperty("files") List<TextFile> files,
    @JsonProperty("grammar") Grammar grammar,
    @JsonProperty("shape") Shape shape,
    @JsonProperty("rowsAreKnown") boolean rowsAreKnown)
    implements Source {
  public TextSource {
    files = List.copyOf(files);
  }

  /** A guess, if it is compressed. */
  public long textBytes() {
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
    return new TextSource(name, copied, grammar, shape, rowsAreKnown);
  }

  @Override
  public boolean holdsSparse() {
    return grammar instanceof MarketHeader market && market.sparse();
  }

  @Override
  public boolean hasIds() {
    return grammar instanceof TableLayout table && table.hasIds();
  }
}
