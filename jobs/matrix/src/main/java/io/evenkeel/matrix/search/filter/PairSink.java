package io.evenkeel.matrix.search.filter;

import io.evenkeel.matrix.search.match.PairMask;
import java.io.IOException;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Where the pairs of two panels go. In a search of a table against itself, one estimate serves both
 * rows of a pair.
 *
 * @param forward for the queries
 * @param mirrored for the corpus rows, if they are queries too. It is {@code forward} itself if
 *     both panels hold the same rows
 * @param mask on the queries
 * @param mirrorMask on the corpus rows as queries
 * @param onProgress is told the share done, on the caller's thread, and may throw to stop the work
 */
public record PairSink(
    Candidates forward,
    @Nullable Candidates mirrored,
    PairMask mask,
    PairMask mirrorMask,
    DoubleConsumer onProgress) {
  boolean isDiagonal() {
    return forward == mirrored;
  }

  boolean allows(int query, int corpusRow) {
    return mask.allows(query, corpusRow, mirrorMask);
  }

  boolean allowsMirrored(int own, int partner) {
    return mirrorMask.allows(own, partner, mask);
  }

  /** Whether a corpus row can be left out of the rough product. */
  boolean ignores(int corpusRow) {
    return mirrored == null && !forward.mayMatch(corpusRow);
  }

  /** Scores the pairs that no bound covers, and all the candidates that are left. */
  void finish(Panel queries, Panel corpus) throws IOException {
    forward.finish(queries, corpus);
    if (mirrored != null && !isDiagonal()) {
      mirrored.finish(corpus, queries);
    }
  }
}
