package io.evenkeel.matrix.search;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.kernel.BufferPool;
import io.evenkeel.matrix.search.filter.Candidates;
import io.evenkeel.matrix.search.filter.DenseFilter;
import io.evenkeel.matrix.search.filter.FilterKind;
import io.evenkeel.matrix.search.filter.PanelSize;
import io.evenkeel.matrix.search.filter.SlicedFilter;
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
 * @param mirrored whether the corpus rows are queries too
 */
public record SearchMemory(
    @JsonProperty("filter") FilterKind filter,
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

  /** For a few queries the corpus is used only once, so its panel should stay in the cache. */
  private static final int CACHED_ENTRIES = 1 << 19;

  /**
   * The threads of a sparse search keep a sum on the heap for each corpus row, between them this
   * many.
   */
  private static final int MAX_SPARSE_SUMS = 1 << 21;

  private static final int SPARSE_ROWS = 1 << 16;

  /** What an entry of each panel takes, with a sparse one's index. */
  private static final int ENTRY_BYTES = 44;

  /** A worker that holds whole vectors reads them once for both of a sliced filter's passes. */
  private static final int MAX_SLICE_COLUMNS = 1 << 18;

  /** Reading a local file again costs less than filling new memory, and these stay in the cache. */
  private static final int MAX_LOCAL_SLICE_COLUMNS = 1 << 13;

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
      SearchSpec spec, FilterKind filter, boolean mirrored, long queries, WorkerShape shape) {
    boolean dense = filter.holdsWholeDenseRows();
    long maxRows = filter == FilterKind.SLICED ? SlicedFilter.MAX_PANEL_ROWS : Long.MAX_VALUE;
    long queryRows =
        Math.min(Math.min(queries, maxRows), mirrored ? MIRRORED_ROWS : wantedQueries(spec, shape));
    long corpusRows =
        mirrored
            ? queryRows
            : Math.min(
                Math.min(spec.corpus().rows(), maxRows), wantedCorpusRows(spec, dense, shape));
    long budget = shape.bufferBytes();
    while (true) {
      SearchMemory memory =
          new SearchMemory(
              filter,
              mirrored,
              new PanelSize((int) queryRows, 0),
              new PanelSize((int) corpusRows, 0));
      List<Long> sizes = memory.bufferSizes(spec, queries, shape.cores());
      long spare = budget - sizes.stream().mapToLong(size -> size).sum();
      boolean fits =
          spare >= (dense ? 0 : budget / 4)
              && Collections.max(sizes) <= BufferPool.MAX_BUFFER_BYTES;
      if (fits || (queryRows == 1 && corpusRows == 1 && spare >= ENTRY_BYTES)) {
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
            switch (filter) {
              case DIRECT, INT8, FLOAT32 ->
                  DenseFilter.bufferSizes(
                      criteria.type(), (int) spec.dimension(), queries, corpus, threads);
              case SLICED -> SlicedFilter.bufferSizes(criteria.type(), queries, corpus);
              case SPARSE -> SparseFilter.bufferSizes(queries, corpus);
            });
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
    int entryBytes = filter == FilterKind.SLICED ? 2 * spec.criteria().type().bytes() : ENTRY_BYTES;
    long room = Math.min(spareBytes, BufferPool.MAX_BUFFER_BYTES) / entryBytes;
    return new SearchMemory(
        filter,
        mirrored,
        withEntries(queries, spec, spec.queries(), room),
        withEntries(corpus, spec, spec.corpus(), room));
  }

  private PanelSize withEntries(PanelSize panel, SearchSpec spec, Factor table, long room) {
    long wanted = filter == FilterKind.SLICED ? panel.rows() * sliceColumns(spec) : table.entries();
    return new PanelSize(panel.rows(), (int) Math.min(room, wanted));
  }

  private static long sliceColumns(SearchSpec spec) {
    boolean local = isLocal(spec.queries()) && isLocal(spec.corpus());
    return Math.min(
        local ? MAX_LOCAL_SLICE_COLUMNS : MAX_SLICE_COLUMNS,
        SlicedFilter.wholeSliceColumns(spec.dimension()));
  }

  private static boolean isLocal(Factor table) {
    return table instanceof DenseFactor stored && FileSystems.isLocal(stored.file().path());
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
        Candidates.MAX_PANEL_ROWS,
        spec.queries().rows() <= DenseFilter.FEW_QUERIES ? cached : Long.MAX_VALUE);
  }

  private static long minRows(Factor table) {
    return table instanceof DenseFactor stored && !stored.rowMajor() ? MIN_ROWS_BY_COLUMNS : 1;
  }
}
