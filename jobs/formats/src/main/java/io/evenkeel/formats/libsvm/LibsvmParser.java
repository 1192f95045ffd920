package io.evenkeel.formats.libsvm;

import io.evenkeel.common.Quantities;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.text.FieldScanner;
import io.evenkeel.formats.text.LineException;
import io.evenkeel.formats.text.LineParser;
import io.evenkeel.formats.text.NumberScanner;
import java.io.IOException;
import java.util.stream.IntStream;

/** Gives each entry with its index as the file has it. */
final class LibsvmParser implements LineParser {
  private static final long MAX_INDEX = SparseMatrix.MAX_LENGTH - 1;

  private final boolean labelsAreIds;
  private final BatchBuilder batch;
  private final FieldScanner fields = new FieldScanner(new NumberScanner('.', false));
  private long rows;

  LibsvmParser(boolean labelsAreIds, BatchBuilder batch) {
    this.labelsAreIds = labelsAreIds;
    this.batch = batch;
  }

  @Override
  public void parse(byte[] bytes, int from, int to, long offset) throws IOException, LineException {
    int end = from;
    while (end < to && bytes[end] != '#') {
      end++;
    }
    fields.reset(bytes, from, end);
    if (!fields.next()) {
      return;
    }
    int label = fields.position();
    fields.skip();
    int labelEnd = fields.position();
    if (IntStream.range(label, labelEnd).anyMatch(at -> bytes[at] == ':')) {
      // A row with none of several labels begins with a space. XGBoost's label:weight does not.
      if (label == from) {
        throw fields.fault(
            "stands where a label should. Begin each line with a plain label, such as 0.");
      }
      labelEnd = label;
      fields.reset(bytes, from, end);
    }
    if (labelsAreIds) {
      batch.id(fields.id(label, labelEnd));
    }
    while (fields.next()) {
      parsePair();
    }
    rows++;
  }

  @Override
  public long records() {
    return rows;
  }

  private void parsePair() throws IOException, LineException {
    if (fields.take("qid:")) {
      fields.skip();
      return;
    }
    long index = fields.takeIndex(MAX_INDEX);
    if (index < 0 || !fields.take(":") || !fields.takeNumber()) {
      throw fields.fault(
          "is not an index up to %s and a number, as in 7:0.5. Correct it."
              .formatted(Quantities.number(MAX_INDEX)));
    }
    batch.entry(rows, (int) index, fields.value());
  }
}
