package io.evenkeel.matrix.search.match;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.matrix.SparseWriter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/**
 * The matches found so far for some consecutive queries, which count from 0. A match is the number
 * of a corpus row. Threads may add to different queries at once.
 */
public interface Matches extends Closeable {
  /**
   * Room for so many queries' matches.
   *
   * @param memory {@link #bytesPerQuery} for each
   * @param scratch a local directory, for matches that have no bound on their number
   */
  static Matches create(
      Criteria criteria,
      int queries,
      long corpusRows,
      ByteBuffer memory,
      FileSystems fileSystems,
      Path scratch) {
    return criteria.topK() > 0
        ? new TopKMatches(criteria, queries, slots(criteria, corpusRows), memory)
        : new SpillingMatches(criteria, queries, new MatchMerger(criteria, fileSystems, scratch));
  }

  static long bytesPerQuery(Criteria criteria, long corpusRows) {
    return (long) slots(criteria, corpusRows) * TopKMatches.SLOT_BYTES;
  }

  /** Takes a score that the criteria admit. Returns false if the query has K better ones. */
  boolean add(int query, int match, double score) throws IOException;

  /** The score that a further match must reach. */
  double minScore(int query);

  /** Writes a row for each of the first queries. Nothing may be added afterwards. */
  void write(int queries, SparseWriter writer, Runnable onRow) throws IOException;

  private static int slots(Criteria criteria, long corpusRows) {
    return (int) Math.min(criteria.topK(), corpusRows);
  }
}
