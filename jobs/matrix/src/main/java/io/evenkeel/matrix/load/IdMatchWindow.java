package io.evenkeel.matrix.load;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparseReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;

/**
 * The matches of a block's ids, on the heap. One window holds them all, unless each id has many.
 */
final class IdMatchWindow implements Closeable {
  private static final int MAX_MATCHES = 1 << 20;

  private final SparseReader in;
  private final Range rows;
  private final int[] starts;
  private int[] matches;
  private int from;
  private int to;

  /** {@code rows} are those of the block's ids in the matrix of matches. */
  IdMatchWindow(FileSystems fileSystems, SparseMatrix matrix, Range rows) {
    this.in = new SparseReader(fileSystems, matrix);
    this.rows = rows;
    this.starts = new int[(int) rows.length() + 1];
    this.matches = new int[(int) rows.length()];
  }

  /** Moves to the next ids. After the last it returns false, and stands before the first again. */
  boolean advance() throws IOException {
    if (to == rows.length()) {
      to = 0;
      return false;
    }
    from = to;
    int count = 0;
    starts[from] = 0;
    in.seek(rows.from() + from, rows.to());
    while (count < MAX_MATCHES && in.nextRow()) {
      while (in.nextEntry()) {
        if (count == matches.length) {
          matches = Arrays.copyOf(matches, count + count / 2 + 1);
        }
        matches[count++] = in.column();
      }
      starts[++to] = count;
    }
    return true;
  }

  boolean holds(int id) {
    return from <= id && id < to;
  }

  int count(int id) {
    return starts[id + 1] - starts[id];
  }

  int match(int id, int index) {
    return matches[starts[id] + index];
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
