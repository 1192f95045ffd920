package io.evenkeel.formats.npy;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A NumPy file of any real type. */
public record NpySource(
    @JsonProperty("name") String name,
    @JsonProperty("file") PinnedFile file,
    @JsonProperty("header") NpyHeader header,
    @JsonProperty("gzipped") boolean gzipped)
    implements Source {
  @Override
  public Shape shape() {
    return header.shape();
  }

  @Override
  public boolean rowsAreKnown() {
    return true;
  }

  @Override
  public ElementType naturalType() {
    return header.type().computedAs();
  }

  @Override
  public List<PinnedFile> pinned() {
    return List.of(file);
  }

  @Override
  public Source copiedTo(Map<PinnedFile, PinnedFile> copies) {
    return new NpySource(name, copies.getOrDefault(file, file), header, gzipped);
  }

  @Override
  public Optional<DirectView> directView() {
    return Optional.of(new DirectView(header.array(file), gzipped));
  }
}
