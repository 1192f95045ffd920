package io.evenkeel.matrix.search.filter;

import io.evenkeel.common.job.Range;
import java.io.IOException;

/** Finds the pairs of two panels that are worth scoring. Within a panel, rows count from 0. */
public interface Filter {
  /** Reads as many of these queries as fit, at least one, and returns which. */
  Range loadQueries(Range wanted) throws IOException;

  /** Likewise. */
  Range loadCorpus(Range wanted) throws IOException;

  /** For one thread. If {@code mirrored}, it takes a corpus row first and then a query. */
  Scorer scorer(boolean mirrored);

  /** Brings every match between the two panels to the candidates, and has them rescored. */
  void compare(PairSink comparison) throws IOException;

  /** Of the pairs so far. */
  PairCounts counts();
}
