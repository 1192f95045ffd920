package io.evenkeel.matrix.search.match;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.io.PartWriter;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.formats.matrix.SparseWriter;
import java.io.IOException;
import java.net.URI;

/** Some queries' matches, a row a query, that are yet to be written. */
public interface MatchRows {
  void writeTo(SparseWriter writer) throws IOException;

  /** Writes them to a new file, as the rows from {@code firstRow} on. */
  default SparsePart save(FileSystems fileSystems, URI file, long firstRow, ElementType type)
      throws IOException {
    try (PartWriter part = new PartWriter(fileSystems, file)) {
      SparseWriter writer = new SparseWriter(part::write, type);
      writeTo(writer);
      SparsePart written = writer.finish(FileSystems.name(file), firstRow);
      part.finish();
      return written;
    }
  }
}
