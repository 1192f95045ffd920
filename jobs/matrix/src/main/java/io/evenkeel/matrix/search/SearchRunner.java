package io.evenkeel.matrix.search;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.matrix.factor.UnchangedInputs;
import io.evenkeel.matrix.kernel.TaskContext;
import io.evenkeel.matrix.search.filter.Candidates;
import io.evenkeel.matrix.search.filter.DenseFilter;
import io.evenkeel.matrix.search.filter.Filter;
import io.evenkeel.matrix.search.filter.FilterInputs;
import io.evenkeel.matrix.search.filter.PairCounts;
import io.evenkeel.matrix.search.filter.PairSink;
import io.evenkeel.matrix.search.filter.Scorer;
import io.evenkeel.matrix.search.filter.SlicedFilter;
import io.evenkeel.matrix.search.filter.SparseFilter;
import io.evenkeel.matrix.search.filter.VectorReader;
import io.evenkeel.matrix.search.match.MatchRows;
import io.evenkeel.matrix.search.match.Matches;
import io.evenkeel.matrix.search.match.PairMask;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at {@link SearchWork}. Its queries' matches stay in memory. The corpus is read once,
 * a panel at a time, and the queries stream past each panel.
 */
final class SearchRunner {
  private static final int BUFFERS_PER_SIDE = 3;
  private static final double WRITING_SHARE = 0.05;

  /** The rows of one table that matches are found for. */
  private record Side(Range rows, Candidates candidates, PairMask mask, Matches matches) {
    void start(Range panel, Range partners, Side mirror, Supplier<Scorer> scorers)
        throws IOException {
      mask.load(panel, partners);
      int firstQuery = (int) (panel.from() - rows.from());
      candidates.start(
          (int) panel.length(),
          new Candidates.Destination(matches, firstQuery, (int) partners.from(), mask, mirror.mask),
          scorers);
    }
  }

  private final TaskContext context;
  private final SearchWork work;
  private final SearchSpec spec;
  private final RunningAttempt attempt;
  private final PairPartitioning.Cell cell;
  private final boolean onDiagonal;
  private final VectorReader queryReader;
  private final VectorReader corpusReader;
  private final List<ByteBuffer> buffers;
  private final Filter filter;
  private final Side forward;
  private final Side mirrored;
  private @Nullable Range loadedQueries;
  private double pairsDone;
  private double reported;

  private SearchRunner(
      TaskContext context, SearchWork work, RunningAttempt attempt, List<Closeable> opened)
      throws IOException {
    this.context = context;
    this.work = work;
    this.spec = work.spec();
    this.attempt = attempt;
    this.cell = work.division().cell(attempt.range(), spec);
    SearchMemory memory = work.memory();
    this.onDiagonal = memory.mirrored() && cell.queries().equals(cell.corpus());
    long rows = Math.max(cell.queries().length(), memory.mirrored() ? cell.corpus().length() : 0);
    List<Long> sizes = memory.bufferSizes(spec, rows, context.threads().size());
    Optional<KeptFilter> kept =
        context.buffers().take(KeptFilter.class).filter(left -> left.serves(work, sizes));
    this.buffers =
        kept.isPresent()
            ? kept.get().buffers()
            : context.reserve(sizes.stream().mapToLong(size -> size).toArray());

    // Asking for the range ends an attempt that is no longer wanted.
    this.queryReader =
        register(opened, VectorReader.open(context.fileSystems(), spec.queries(), attempt::range));
    this.corpusReader =
        register(opened, VectorReader.open(context.fileSystems(), spec.corpus(), attempt::range));
    FilterInputs inputs =
        new FilterInputs(
            queryReader, corpusReader, (int) spec.dimension(), memory.queries(), memory.corpus());
    this.filter =
        switch (memory.filter()) {
          case DIRECT, INT8, FLOAT32 ->
              kept.isPresent()
                  ? kept.get().filter().resume(inputs)
                  : new DenseFilter(context, spec.criteria(), inputs, memory.filter(), buffers);
          case SLICED -> new SlicedFilter(context, spec.criteria(), inputs, buffers);
          case SPARSE -> new SparseFilter(context.threads(), spec.criteria(), inputs, buffers);
        };
    List<ByteBuffer> ofSides =
        buffers.subList(sizes.size() - memory.sides() * BUFFERS_PER_SIDE, sizes.size());
    this.forward = side(context, work, cell.queries(), ofSides, opened);
    this.mirrored =
        memory.mirrored()
            ? side(
                context,
                work,
                cell.corpus(),
                ofSides.subList(BUFFERS_PER_SIDE, ofSides.size()),
                opened)
            : forward;
  }

  static TaskResult run(SearchWork work, RunningAttempt attempt, WorkerContext worker)
      throws IOException {
    List<Closeable> opened = new ArrayList<>();
    try {
      SearchRunner runner = new SearchRunner(TaskContext.of(worker), work, attempt, opened);
      TaskResult result =
          runner.write(
              UnchangedInputs.around(
                  worker.fileSystems(),
                  List.of(work.spec().queries(), work.spec().corpus()),
                  runner::search));
      // Only after a success, so that the retry of a failure reads the corpus afresh.
      if (runner.filter instanceof DenseFilter dense) {
        runner.context.buffers().leave(new KeptFilter(work, dense, runner.buffers));
      }
      return result;
    } finally {
      IOUtils.cleanupWithLogger(null, opened.toArray(Closeable[]::new));
    }
  }

  private static Side side(
      TaskContext context,
      SearchWork work,
      Range rows,
      List<ByteBuffer> buffers,
      List<Closeable> opened) {
    SearchSpec spec = work.spec();
    return new Side(
        rows,
        new Candidates(
            spec.criteria(), context.threads(), work.memory().queries().rows(), buffers.get(0)),
        register(opened, new PairMask(context.fileSystems(), spec.restrictions(), buffers.get(1))),
        register(
            opened,
            Matches.create(
                spec.criteria(),
                (int) rows.length(),
                spec.corpus().rows(),
                buffers.get(2),
                context.fileSystems(),
                context.scratch())));
  }

  private static <T extends Closeable> T register(List<Closeable> opened, T resource) {
    opened.add(resource);
    return resource;
  }

  private long search() throws IOException {
    // On the diagonal, both rows of a pair have their matches in one place.
    Side ofCorpus =
        onDiagonal
            ? new Side(forward.rows(), mirrored.candidates(), mirrored.mask(), forward.matches())
            : mirrored;
    long next = cell.corpus().from();
    for (long end = wanted().corpus().to(); next < end; end = wanted().corpus().to()) {
      attempt.enter(Phase.READING);
      Range corpus = filter.loadCorpus(new Range(next, end));
      next = corpus.to();
      long query = cell.queries().from();
      for (long last = endOfQueries(corpus); query < last; last = endOfQueries(corpus)) {
        query =
            compare(new Range(query, last), corpus, work.memory().mirrored() ? ofCorpus : null)
                .to();
      }
      if (onDiagonal) {
        compare(corpus, corpus, forward);
      }
    }
    return queryReader.bytesRead() + corpusReader.bytesRead() + forward.mask().bytesRead();
  }

  /** Compares as many of these queries as fit, and returns which. */
  private Range compare(Range wanted, Range corpus, @Nullable Side ofCorpus) throws IOException {
    if (!wanted.equals(loadedQueries)) {
      loadedQueries = filter.loadQueries(wanted);
    }
    Range queries = requireNonNull(loadedQueries);
    attempt.enter(Phase.COMPUTING);
    Side mirror = ofCorpus == null ? forward : ofCorpus;
    forward.start(queries, corpus, mirror, () -> filter.scorer(false));
    boolean sameRows = ofCorpus != null && queries.equals(corpus);
    if (ofCorpus != null && !sameRows) {
      ofCorpus.start(corpus, queries, forward, () -> filter.scorer(true));
    }
    double pairs = (double) queries.length() * (double) corpus.length() / (sameRows ? 2 : 1);
    PairPartitioning.Cell whole = wanted();
    double total =
        (double) whole.queries().length() * (double) whole.corpus().length() / (onDiagonal ? 2 : 1);
    filter.compare(
        new PairSink(
            forward.candidates(),
            ofCorpus == null ? null : ofCorpus.candidates(),
            forward.mask(),
            mirror.mask(),
            share ->
                report((1 - WRITING_SHARE) * Math.min(1, (pairsDone + share * pairs) / total))));
    pairsDone += pairs;
    return queries;
  }

  private long endOfQueries(Range corpus) {
    return onDiagonal ? corpus.from() : wanted().queries().to();
  }

  /** The cell, less what the master has given to others. */
  private PairPartitioning.Cell wanted() {
    return work.division().cell(attempt.range(), spec);
  }

  private void report(double done) {
    reported = Math.max(reported, done);
    attempt.progress(reported);
  }

  private TaskResult write(long bytesRead) throws IOException {
    attempt.enter(Phase.WRITING);
    Range queries = work.division().cell(attempt.seal(), spec).queries();
    List<SparsePart> parts = new ArrayList<>();
    parts.add(write(attempt.id(), queries, forward));
    if (work.memory().mirrored() && !onDiagonal) {
      parts.add(write(attempt.id() + "-mirrored", cell.corpus(), mirrored));
    }
    return WrittenMatches.result(bytesRead, parts, spec.criteria().type())
        .with(PairCounts.KEY, filter.counts())
        .with(
            SearchOperator.DROPPED_NAN,
            forward.candidates().droppedNaN() || mirrored.candidates().droppedNaN());
  }

  private SparsePart write(String name, Range rows, Side side) throws IOException {
    MatchRows matches =
        writer ->
            side.matches().write((int) rows.length(), writer, () -> report(1 - WRITING_SHARE));
    return matches.save(
        context.fileSystems(),
        FileSystems.child(work.directory(), name),
        rows.from(),
        spec.criteria().type());
  }
}
