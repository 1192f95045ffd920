package io.evenkeel.matrix.work;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.matrix.ElementType;
import java.net.URI;

/** Where a product's attempts write, each to a part of its own, and in what form. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = DenseResult.class, name = "dense"),
  @JsonSubTypes.Type(value = SelectedResult.class, name = "selected")
})
public sealed interface ProductResult permits DenseResult, SelectedResult {
  URI directory();

  /** The precision of the arithmetic too. */
  ElementType type();

  /** The off-heap memory in which each row of a stripe waits to be written, apart from its tile. */
  long heldRowBytes();

  default URI part(String attemptId) {
    return FileSystems.child(directory(), attemptId);
  }
}
