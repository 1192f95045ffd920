package io.evenkeel.matrix.pipeline;

import io.evenkeel.common.files.PartedFile;
import io.evenkeel.common.files.StoredBytes;
import io.evenkeel.common.job.Accepted;
import io.evenkeel.common.job.Work;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.formats.text.MarketHeader;
import io.evenkeel.formats.text.NpySource;
import io.evenkeel.formats.text.OutputFormat;
import io.evenkeel.formats.text.RowIds;
import io.evenkeel.formats.text.Source;
import io.evenkeel.formats.text.StoredArray;
import io.evenkeel.formats.text.TextSource;
import io.evenkeel.matrix.work.FormatWork;
import io.evenkeel.matrix.work.Parsed;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The steps from a user's file to a matrix in binary. */
final class Loading {
  private static final double INFLATE_BYTE_SECONDS = 4e-9;
  private static final double MERGE_ENTRY_SECONDS = 4e-8;
  private static final long USUAL_BAND_ENTRIES = 1 << 22;
  private static final long MOST_BANDS = 2048;

  private final Pipeline pipeline;
  private final String name;
  private final ElementType type;

  /**
   * {@code name} tells its stages from those of another matrix, and text is read into {@code type}.
   */
  Loading(Pipeline pipeline, String name, ElementType type) {
    this.pipeline = pipeline;
    this.name = name;
    this.type = type;
  }

  /**
   * {@code transposed} applies only to a sparse matrix, for which it would later take a shuffle.
   */
  void load(Source source, boolean transposed, Consumer<Loaded> then) {
    if (source instanceof NpySource npy) {
      loadNpy(npy, then);
      return;
    }
    TextSource text = (TextSource) source;
    new Parsing(pipeline, name, text, type, transposed)
        .start(
            (results, records) -> {
              if (!(text.grammar() instanceof MarketHeader market)) {
                then.accept(table(text, results, records));
              } else if (market.sparse()) {
                merge(transposed ? text.shape().transposed() : text.shape(), results, then);
              } else {
                then.accept(dense(results, text.shape(), order(market), null));
              }
            });
  }

  /** Whether a product can read the user's file itself. */
  static boolean isReady(Source source) {
    return source instanceof NpySource npy && !npy.gzipped() && npy.header().type().suitsKernels();
  }

  /** What making it ready should cost. */
  static double seconds(Source source, URI directory) {
    if (source instanceof TextSource text) {
      long merged =
          text.grammar() instanceof MarketHeader market && market.sparse() ? market.entries() : 0;
      return text.files().stream().mapToDouble(Parsing::seconds).sum()
          + (double) merged * MERGE_ENTRY_SECONDS;
    }
    NpySource npy = (NpySource) source;
    double entrySeconds = Writing.entrySeconds(OutputFormat.binary(npy.naturalType()), directory);
    return (npy.gzipped() ? (double) npy.header().dataBytes() * INFLATE_BYTE_SECONDS : 0)
        + (npy.header().type().suitsKernels() ? 0 : (double) npy.shape().entries() * entrySeconds);
  }

  private void loadNpy(NpySource source, Consumer<Loaded> then) {
    Consumer<StoredBytes> loaded =
        file ->
            then.accept(
                new Loaded.Dense(StoredArray.of(file, source.header()), source.shape(), null));
    if (!source.gzipped()) {
      loaded.accept(source.file());
      return;
    }
    Work work = new FormatWork.Inflate(source, pipeline.directory());
    double seconds = (double) source.header().dataBytes() * INFLATE_BYTE_SECONDS;
    pipeline.collect(
        List.of(Pipeline.unitByUnit("inflate-" + name, "inflate", work, 1, seconds)),
        results -> loaded.accept(pipeline.fileOf(results)));
  }

  private Loaded table(TextSource source, List<Accepted> results, long rows) {
    Shape shape = Shape.of(rows, source.shape().columns());
    shape.checkSize(source.name(), type);
    return dense(results, shape, StoredArray.Order.ROWS, source.hasIds() ? ids(results) : null);
  }

  private Loaded dense(
      List<Accepted> results, Shape shape, StoredArray.Order order, @Nullable RowIds ids) {
    return new Loaded.Dense(
        StoredArray.bare(pipeline.fileOf(results), type, shape, order), shape, ids);
  }

  private RowIds ids(List<Accepted> results) {
    List<PartedFile.Piece> pieces = new ArrayList<>();
    int longest = 0;
    for (Accepted accepted : results) {
      Parsed parsed = Parsing.parsed(accepted);
      pieces.add(
          new PartedFile.Piece(FormatWork.Parse.idPart(accepted.attemptId()), parsed.idBytes()));
      longest = Math.max(longest, parsed.longestId());
    }
    return new RowIds(new PartedFile(pipeline.directory(), pieces), longest);
  }

  private void merge(Shape shape, List<Accepted> runs, Consumer<Loaded> then) {
    List<Parsed> reports = runs.stream().map(Parsing::parsed).toList();
    List<Long> entries = reports.stream().map(Parsed::sparseEntries).filter(n -> n > 0).toList();
    long total = entries.stream().mapToLong(Long::longValue).sum();
    List<Long> bands = bands(reports, total, shape.rows());
    int count = bands.size() - 1;
    Work work =
        new FormatWork.Merge(pipeline.fileOf(runs), entries, bands, type, pipeline.directory());
    double seconds = (double) (total + shape.rows() / 4) * MERGE_ENTRY_SECONDS;
    pipeline.collect(
        count == 0
            ? List.of()
            : List.of(Pipeline.unitByUnit("merge-" + name, "merge", work, count, seconds / count)),
        results -> {
          List<SparsePart> parts =
              results.stream()
                  .map(done -> done.result().detail(SparsePart.KEY).orElseThrow())
                  .toList();
          then.accept(
              new Loaded.Sparse(
                  new SparseMatrix(
                      shape.rows(), shape.columns(), type, pipeline.directory(), parts)));
        });
  }

  /** Cuts the rows where the sample says that equal numbers of entries lie between. */
  private List<Long> bands(List<Parsed> reports, long entries, long rows) {
    int[] sample =
        reports.stream()
            .flatMap(report -> report.sampledRows().stream())
            .mapToInt(Integer::intValue)
            .sorted()
            .toArray();
    long wanted = Math.max(2L * pipeline.workers(), entries / USUAL_BAND_ENTRIES);
    long count = Math.max(1, Math.min(Math.min(wanted, MOST_BANDS), sample.length / 2));
    List<Long> bands = new ArrayList<>(List.of(0L));
    long top = 0;
    for (long band = 1; band <= count; band++) {
      long bottom = band == count ? rows : sample[(int) (sample.length * band / count)];
      while (top < bottom) {
        top = Math.min(bottom, top + SparsePart.MOST_ROWS);
        bands.add(top);
      }
    }
    return bands;
  }

  private static StoredArray.Order order(MarketHeader array) {
    return switch (array.symmetry()) {
      case GENERAL -> StoredArray.Order.COLUMNS;
      case SYMMETRIC -> StoredArray.Order.SYMMETRIC;
      case SKEW -> StoredArray.Order.SKEW;
    };
  }
}
