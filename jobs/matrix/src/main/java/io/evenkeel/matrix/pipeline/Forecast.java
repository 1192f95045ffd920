package io.evenkeel.matrix.pipeline;

import io.evenkeel.common.files.PartedFile;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.common.text.Figures;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.formats.text.MarketHeader;
import io.evenkeel.formats.text.NpySource;
import io.evenkeel.formats.text.OutputFormat;
import io.evenkeel.formats.text.Source;
import io.evenkeel.formats.text.StoredArray;
import io.evenkeel.formats.text.TextSource;
import io.evenkeel.matrix.plan.ProductPlan;
import io.evenkeel.matrix.plan.ProductSpec;
import io.evenkeel.matrix.request.MultiplyRequest;
import io.evenkeel.matrix.work.Selection;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a product should take, before its inputs have been read any further than their starts. */
public final class Forecast {
  private final MultiplyRequest request;
  private final int workers;
  private final URI directory;
  private final ProductSpec spec;
  private final ProductPlan plan;

  /**
   * Plans the product of inputs as they are expected to be.
   *
   * @param directory on the file system that the job writes to
   * @throws BadInputException if it could not be computed
   */
  public Forecast(MultiplyRequest request, WorkerShape shape, int workers, URI directory) {
    this.request = request;
    this.workers = Math.max(1, workers);
    this.directory = directory;
    Shape a = request.a().shape();
    Shape b = request.b().shape();
    // A table's rows are an estimate. If they are the inner dimension, the other input knows
    // better.
    if (!request.b().rowsAreKnown() && !request.transposeB()) {
      b = Shape.of(request.transposeA() || a.axes() == 1 ? a.rows() : a.columns(), b.columns());
    } else if (!request.a().rowsAreKnown() && request.transposeA()) {
      a = Shape.of(request.transposeB() && b.axes() == 2 ? b.columns() : b.rows(), a.columns());
    }
    this.spec =
        Multiplication.spec(
            request,
            expected(request.a(), a, request.transposeA()),
            expected(request.b(), b, request.transposeB()));
    this.plan = ProductPlan.of(spec, shape, workers, directory);
  }

  /** The plan in words, a line each. */
  public List<String> describe() {
    List<String> lines = new ArrayList<>();
    for (Source source : inputs()) {
      if (source instanceof TextSource text) {
        lines.add(
            "Parses:   %s, %s of text%s"
                .formatted(
                    source.name(),
                    Figures.bytes(text.textBytes()),
                    source.rowsAreKnown() ? "" : ", whose rows are estimated here"));
      } else if (!Loading.isReady(source)) {
        lines.add("Converts: " + source.name() + ", to " + request.type());
      }
    }
    lines.addAll(plan.describe());
    if (formatSeconds() > 0) {
      lines.add(
          "          and about "
              + Figures.seconds(formatSeconds())
              + " to read and write the formats");
    }
    return lines;
  }

  /** The plan in numbers, by their JSON names. */
  public Map<String, Number> figures() {
    Map<String, Number> figures = new LinkedHashMap<>(plan.figures());
    figures.merge("estimatedSeconds", formatSeconds(), (a, b) -> a.doubleValue() + b.doubleValue());
    return figures;
  }

  ProductSpec spec() {
    return spec;
  }

  public ProductPlan plan() {
    return plan;
  }

  /** How many entries pass a threshold cannot be known, so each row is taken to have one. */
  static double writingSeconds(ProductSpec spec, OutputFormat format, URI directory) {
    if (format.writesBinary()) {
      return 0;
    }
    Selection selection = spec.selection();
    long columns = spec.right().columns();
    long each = selection == null ? columns : Math.min(columns, Math.max(1, selection.topK()));
    return (double) spec.left().rows() * (double) each * Writing.entrySeconds(format, directory);
  }

  private List<Source> inputs() {
    return Stream.of(request.a(), request.b()).distinct().toList();
  }

  private double formatSeconds() {
    double loading =
        inputs().stream().mapToDouble(source -> Loading.seconds(source, directory)).sum();
    return (loading + writingSeconds(spec, request.format(), directory)) / workers;
  }

  private Loaded expected(Source source, Shape shape, boolean transposed) {
    if (source instanceof NpySource npy && Loading.isReady(npy)) {
      return new Loaded.Dense(StoredArray.of(npy.file(), npy.header()), shape, null);
    }
    if (source instanceof TextSource text
        && text.grammar() instanceof MarketHeader market
        && market.sparse()) {
      long entries =
          market.entries() * (market.symmetry() == MarketHeader.Symmetry.GENERAL ? 1 : 2);
      return new Loaded.Sparse(evenlyFilled(transposed ? shape.transposed() : shape, entries));
    }
    long bytes = shape.entries() * request.type().bytes();
    PartedFile file =
        new PartedFile(directory, List.of(new PartedFile.Piece(source.name(), bytes)));
    return new Loaded.Dense(
        StoredArray.bare(file, request.type(), shape, StoredArray.Order.ROWS), shape, null);
  }

  private SparseMatrix evenlyFilled(Shape shape, long entries) {
    List<SparsePart> parts = new ArrayList<>();
    for (long row = 0; row < shape.rows(); row += SparsePart.MOST_ROWS) {
      int rows = (int) Math.min(SparsePart.MOST_ROWS, shape.rows() - row);
      parts.add(new SparsePart("", row, rows, entries * rows / shape.rows()));
    }
    return new SparseMatrix(shape.rows(), shape.columns(), request.type(), directory, parts);
  }
}
