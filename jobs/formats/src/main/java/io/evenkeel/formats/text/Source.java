package io.evenkeel.formats.text;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.evenkeel.common.files.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import java.util.List;
import java.util.Map;

/** A user's matrix, with what its first bytes tell. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = NpySource.class, name = "npy"),
  @JsonSubTypes.Type(value = TextSource.class, name = "text")
})
public sealed interface Source permits NpySource, TextSource {
  /** As the user knows it, even once it has been uploaded. */
  String name();

  Shape shape();

  /** If not, the rows of {@link #shape} are an estimate until the text has been parsed. */
  boolean rowsAreKnown();

  /** The precision that it is computed in, unless the user chooses. */
  ElementType naturalType();

  /** Its file, or its parts. */
  List<PinnedFile> pinned();

  /** The same matrix, read from copies of some of its files. */
  Source copiedTo(Map<PinnedFile, PinnedFile> copies);

  default boolean holdsSparse() {
    return false;
  }

  default boolean hasIds() {
    return false;
  }

  /** The last part of its name. */
  default String shortName() {
    return name().substring(name().lastIndexOf('/') + 1);
  }
}
