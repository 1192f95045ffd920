package io.evenkeel.formats.idfile;

import io.evenkeel.common.Quantities;
import io.evenkeel.formats.matrix.IdColumn;
import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.formats.text.LineException;
import io.evenkeel.formats.text.LineParser;
import io.evenkeel.formats.text.LineSyntax;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * Each line that is not empty is an id, byte for byte: nothing is a header, a quote or a comment.
 */
record IdLines() implements LineSyntax {
  @Override
  public Source.Contents contents() {
    return Source.Contents.dense(IdColumn.ofText(""), List.of());
  }

  @Override
  public LineParser parser(BatchBuilder batch) {
    return new LineParser() {
      private long ids;

      @Override
      public void parse(byte[] bytes, int from, int to, long offset)
          throws IOException, LineException {
        if (to - from > IdType.MAX_BYTES) {
          throw new LineException(
              0,
              "an id may have at most %s. Shorten it."
                  .formatted(Quantities.count(IdType.MAX_BYTES, "byte")));
        }
        if (to > from) {
          batch.id(Arrays.copyOfRange(bytes, from, to));
          ids++;
        }
      }

      @Override
      public long records() {
        return ids;
      }
    };
  }
}
