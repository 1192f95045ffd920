package io.evenkeel.formats.word2vec;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.Quantities;
import io.evenkeel.formats.matrix.IdColumnSpec;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.formats.text.FieldScanner;
import io.evenkeel.formats.text.LineException;
import io.evenkeel.formats.text.LineParser;
import io.evenkeel.formats.text.LineSyntax;
import io.evenkeel.formats.text.NumberScanner;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Lines of a word and its numbers. No character quotes, and a word may hold spaces, as some of
 * GloVe's do.
 *
 * @param declaredRows those that word2vec's first line promises, or null
 */
public record WordVectors(
    @JsonProperty("width") int width,
    @JsonProperty("wordsAreIds") boolean wordsAreIds,
    @JsonProperty("declaredRows") @Nullable Long declaredRows)
    implements LineSyntax {
  static final String WORD = "word";

  @Override
  public Source.Contents contents() {
    return Source.Contents.dense(wordsAreIds ? IdColumnSpec.ofText(WORD) : null, List.of());
  }

  @Override
  public OptionalLong declaredRecords() {
    return declaredRows == null ? OptionalLong.empty() : OptionalLong.of(declaredRows);
  }

  @Override
  public LineParser parser(BatchBuilder batch) {
    return new Parser(batch);
  }

  private final class Parser implements LineParser {
    private final BatchBuilder batch;
    private final FieldScanner fields = new FieldScanner(new NumberScanner('.', false));
    private long rows;

    Parser(BatchBuilder batch) {
      this.batch = batch;
    }

    @Override
    public void parse(byte[] bytes, int from, int to, long offset)
        throws IOException, LineException {
      fields.reset(bytes, from, to);
      if (!fields.next()) {
        return;
      }
      fields.skip();
      int wordEnd = fields.position();
      boolean more = fields.next();
      for (; more && !fields.takeNumber(); more = fields.next()) {
        wordEnd = fields.position();
      }
      long count = 0;
      for (; more; more = fields.next()) {
        batch.value(count++ == 0 ? fields.value() : fields.requireNumber());
      }
      if (count != width) {
        throw new LineException(
            0,
            "%s has %s, and not %s. Correct or remove the line."
                .formatted(
                    LineException.quote(bytes, from, wordEnd),
                    Quantities.count(count, "number"),
                    Quantities.number(width)));
      }
      if (wordsAreIds) {
        batch.id(fields.id(from, wordEnd));
      }
      rows++;
    }

    @Override
    public long records() {
      return rows;
    }
  }
}
