package io.evenkeel.matrix.search;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.kernel.BufferPool;
import io.evenkeel.matrix.search.filter.Candidates;
import io.evenkeel.matrix.search.filter.DenseFilter;
import io.evenkeel.matrix.search.filter.PanelSize;
import io.evenkeel.matrix.search.filter.SparseFilter;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Matches;
import io.evenkeel.matrix.search.match.PairMask;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * How much of the two tables an attempt holds at a time, and in which form.
 *
 * @param dense whether the vectors are held dense, however they are stored
 * @param mirrored whether the corpus rows are queries too
 */
public record SearchMemory(
    @JsonProperty("dense") boolean dense,
    @JsonProperty("mirrored") boolean mirrored,
    @JsonProperty("queries") PanelSize queries,
    @JsonProperty("corpus") PanelSize corpus) {

  /** An attempt keeps a few numbers on the heap for each of its queries. */
  private static final long MAX_QUERIES = 1 << 18;

  private static final int QUERIES_PER_THREAD = 1024;

  /** Enough rows that preparing the other panel again costs little beside the product. */
  private static final int MIRRORED_ROWS = 1 << 14;

  /** A table that is stored by columns takes a request for each. */
  private static final int MIN_ROWS_BY_COLUMNS = 1 << 14;

  /** For so few queries the corpus is used only once, so its panel should stay in the cache. */
  private static final int FEW_QUERIES = 256;

  private static final int CACHED_ENTRIES = 1 << 19;

  /**
   * The threads of a sparse search keep a sum on the heap for each corpus row, between them this
   * many.
   */
  private static final int MAX_SPARSE_SUMS = 1 << 21;

  private static final int SPARSE_ROWS = 1 << 16;
  private static final int SPARSE_ENTRY_BYTES = 44;

  /** The most queries of one attempt. Their matches get a quarter of the memory. */
  static long maxQueries(SearchSpec spec, WorkerShape shape) {
    long room = Math.min(shape.bufferBytes() / 4, BufferPool.MAX_BUFFER_BYTES);
    return Math.max(
        1,
        Math.min(
            MAX_QUERIES,
            room / Math.max(1, Matches.bytesPerQuery(spec.criteria(), spec.corpus().rows()))));
  }

  /** The best panels that fit beside the matches of so many queries. */
  static SearchMemory choose(
      SearchSpec spec, boolean dense, boolean mirrored, long queries, WorkerShape shape) {
    long queryRows = Math.min(queries, mirrored ? MIRRORED_ROWS : wantedQueries(spec, shape));
    long corpusRows =
        mirrored ? queryRows : Math.min(spec.corpus().rows(), wantedCorpusRows(spec, dense, shape));
    long budget = shape.bufferBytes();
    while (true) {
      SearchMemory memory =
          new SearchMemory(
              dense,
              mirrored,
              new PanelSize((int) queryRows, 0),
              new PanelSize((int) corpusRows, 0));
      List<Long> sizes = memory.bufferSizes(spec, queries, shape.cores());
      long spare = budget - sizes.stream().mapToLong(size -> size).sum();
      boolean fits =
          spare >= (dense ? 0 : budget / 4)
              && Collections.max(sizes) <= BufferPool.MAX_BUFFER_BYTES;
      if (fits || (queryRows == 1 && corpusRows == 1 && spare >= SPARSE_ENTRY_BYTES)) {
        return dense ? memory : memory.withEntries(spec, spare);
      }
      if (queryRows == 1 && corpusRows == 1) {
        throw new BadInputException(
            "The search does not fit in workers of %s. Raise --worker-memory, or lower --worker-cores."
                .formatted(Quantities.bytes(shape.memoryBytes())));
      }
      long larger = Math.max(queryRows, corpusRows);
      queryRows = Math.min(queryRows, larger * 3 / 4);
      corpusRows = Math.min(corpusRows, larger * 3 / 4);
    }
  }

  /** Those of the filter, then the candidates, the mask and the matches for each side. */
  List<Long> bufferSizes(SearchSpec spec, long attemptQueries, int threads) {
    Criteria criteria = spec.criteria();
    List<Long> sizes =
        new ArrayList<>(
            dense
                ? DenseFilter.bufferSizes(
                    criteria.type(), (int) spec.dimension(), queries, corpus, threads)
                : SparseFilter.bufferSizes(queries, corpus));
    for (int side = 0; side < sides(); side++) {
      sizes.add(queries.rows() * Candidates.bytesPerRow(criteria));
      sizes.add(PairMask.bytes(spec.restrictions(), queries.rows(), corpus.rows()));
      sizes.add(attemptQueries * Matches.bytesPerQuery(criteria, spec.corpus().rows()));
    }
    return sizes;
  }

  int sides() {
    return mirrored ? 2 : 1;
  }

  private SearchMemory withEntries(SearchSpec spec, long spareBytes) {
    long room = Math.min(spareBytes, BufferPool.MAX_BUFFER_BYTES) / SPARSE_ENTRY_BYTES;
    return new SearchMemory(
        dense,
        mirrored,
        new PanelSize(queries.rows(), (int) Math.min(room, spec.queries().entries())),
        new PanelSize(corpus.rows(), (int) Math.min(room, spec.corpus().entries())));
  }

  private static long wantedQueries(SearchSpec spec, WorkerShape shape) {
    return Math.min(
        Candidates.MAX_PANEL_ROWS,
        Math.max(minRows(spec.queries()), (long) QUERIES_PER_THREAD * shape.cores()));
  }

  private static long wantedCorpusRows(SearchSpec spec, boolean dense, WorkerShape shape) {
    if (!dense) {
      return Math.min(SPARSE_ROWS, MAX_SPARSE_SUMS / shape.cores());
    }
    long cached =
        Math.max(minRows(spec.corpus()), CACHED_ENTRIES * (long) shape.cores() / spec.dimension());
    return Math.min(
        Candidates.MAX_PANEL_ROWS, spec.queries().rows() <= FEW_QUERIES ? cached : Long.MAX_VALUE);
  }

  private static long minRows(Factor table) {
    return table instanceof DenseFactor stored && !stored.rowMajor() ? MIN_ROWS_BY_COLUMNS : 1;
  }
}
