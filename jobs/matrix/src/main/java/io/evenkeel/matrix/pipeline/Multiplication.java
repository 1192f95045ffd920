package io.evenkeel.matrix.pipeline;

import io.evenkeel.common.commit.PartedOutput;
import io.evenkeel.common.files.PartedFile;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.matrix.ArrayHeader;
import io.evenkeel.formats.matrix.NpyHeader;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.StoredType;
import io.evenkeel.formats.text.MarketHeader;
import io.evenkeel.formats.text.OutputFormat;
import io.evenkeel.formats.text.RowIds;
import io.evenkeel.formats.text.Source;
import io.evenkeel.formats.text.StoredArray;
import io.evenkeel.formats.text.TextSource;
import io.evenkeel.matrix.plan.ProductPlan;
import io.evenkeel.matrix.plan.ProductSpec;
import io.evenkeel.matrix.plan.ProductStages;
import io.evenkeel.matrix.request.MultiplyRequest;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Plans {@code multiply}: loading both inputs at once, the product, and then writing. */
public final class Multiplication {
  private final MultiplyRequest request;
  private final WorkerShape shape;
  private final Pipeline pipeline;
  private @Nullable Loaded a;
  private @Nullable Loaded b;

  private Multiplication(MultiplyRequest request, WorkerShape shape, Pipeline pipeline) {
    this.request = request;
    this.shape = shape;
    this.pipeline = pipeline;
  }

  public static Job plan(
      MultiplyRequest request, WorkerShape shape, int workers, PartedOutput output) {
    Pipeline pipeline = new Pipeline(output, request.inputs(), workers);
    return pipeline.start(new Multiplication(request, shape, pipeline)::load);
  }

  /** The product of two loaded inputs, of which a sparse one has been transposed if need be. */
  static ProductSpec spec(MultiplyRequest request, Loaded a, Loaded b) {
    Shape result =
        request.resultShape(shapeOf(a, request.transposeA()), shapeOf(b, request.transposeB()));
    return new ProductSpec(
        a instanceof Loaded.Dense dense
            ? dense.matrixFile().asLeft(request.transposeA())
            : ((Loaded.Sparse) a).matrix(),
        b instanceof Loaded.Dense dense
            ? dense.matrixFile().asRight(request.transposeB())
            : ((Loaded.Sparse) b).matrix(),
        request.type(),
        result,
        request.cosine(),
        request.listed());
  }

  private void load() {
    if (isOneInput()) {
      load("a", request.a(), request.transposeA(), loaded -> arrive(loaded, loaded));
    } else {
      load("a", request.a(), request.transposeA(), loaded -> arrive(loaded, b));
      load("b", request.b(), request.transposeB(), loaded -> arrive(a, loaded));
    }
    if (a == null || b == null) {
      Forecast forecast = new Forecast(request, shape, pipeline.workers(), pipeline.directory());
      ProductStages expected = new ProductStages(forecast.plan());
      pipeline.foresee("multiply", expected.totalUnitSeconds());
      foresee(forecast.spec(), expected);
    }
  }

  /** A sparse matrix is sorted by rows as it is loaded, and its transpose by other rows. */
  private boolean isOneInput() {
    boolean symmetric =
        request.a() instanceof TextSource text
            && text.grammar() instanceof MarketHeader market
            && market.symmetry() == MarketHeader.Symmetry.SYMMETRIC;
    return request.a().equals(request.b())
        && (!request.a().holdsSparse()
            || symmetric
            || request.transposeA() == request.transposeB());
  }

  private void load(String name, Source source, boolean transposed, Consumer<Loaded> then) {
    new Loading(pipeline, name, request.type())
        .load(
            source,
            transposed,
            loaded -> {
              if (loaded instanceof Loaded.Dense dense && !dense.array().suitsKernels()) {
                new Writing(pipeline, name)
                    .rewrite(
                        dense.array(),
                        request.type(),
                        copy -> then.accept(new Loaded.Dense(copy, dense.shape(), dense.ids())));
              } else {
                then.accept(loaded);
              }
            });
  }

  private void arrive(@Nullable Loaded left, @Nullable Loaded right) {
    a = left;
    b = right;
    if (left == null || right == null) {
      return;
    }
    ProductSpec spec = spec(request, left, right);
    ProductStages stages =
        new ProductStages(ProductPlan.of(spec, shape, pipeline.workers(), pipeline.directory()));
    foresee(spec, stages);
    List<Task> first = stages.firstTasks();
    pipeline.foresee("multiply", stages.totalUnitSeconds() - Pipeline.unitSeconds(first));
    pipeline.run(
        first,
        accepted -> {
          List<Task> next = stages.onAccepted(accepted);
          pipeline.foresee("multiply", pipeline.foreseen("multiply") - Pipeline.unitSeconds(next));
          return next;
        },
        () -> write(spec, stages, left, right));
  }

  private void foresee(ProductSpec spec, ProductStages stages) {
    stages.figures().forEach(pipeline::note);
    pipeline.foresee(
        "write", Forecast.writingSeconds(spec, request.format(), pipeline.directory()));
    if (spec.selection() == null && request.a().rowsAreKnown() && request.b().rowsAreKnown()) {
      pipeline.needRoom(Writing.leastBytes(spec.resultShape(), request.format()));
    }
  }

  private void write(ProductSpec spec, ProductStages stages, Loaded left, Loaded right) {
    pipeline.foresee("multiply", 0);
    pipeline.foresee("write", 0);
    OutputFormat format = request.format();
    Writing writing = new Writing(pipeline, "c");
    if (spec.selection() != null) {
      // The product's rows are those of A, and its columns the rows of a transposed B.
      boolean named = format.notation().isTable();
      writing.deliverEntries(
          stages.sparseResult(),
          named && !request.transposeA() ? ids(left) : null,
          named && request.transposeB() ? ids(right) : null,
          format);
      return;
    }
    Shape result = spec.resultShape();
    PartedFile file = pipeline.fileOf(stages.denseParts());
    byte[] header = NpyHeader.encode(spec.type(), result);
    ArrayHeader stored =
        new ArrayHeader(StoredType.of(spec.type()), false, false, result, header.length);
    pipeline.expect(format, result);
    if (format.writesBinary()) {
      pipeline.finish(result.entries() == 0 ? header : new byte[0], file);
    } else {
      writing.deliver(StoredArray.of(file, stored), result, format);
    }
  }

  private static @Nullable RowIds ids(Loaded loaded) {
    return loaded instanceof Loaded.Dense dense ? dense.ids() : null;
  }

  /** As it is in the user's file. */
  private static Shape shapeOf(Loaded loaded, boolean transposed) {
    if (loaded instanceof Loaded.Dense dense) {
      return dense.shape();
    }
    SparseMatrix matrix = ((Loaded.Sparse) loaded).matrix();
    Shape shape = Shape.of(matrix.rows(), matrix.columns());
    return transposed ? shape.transposed() : shape;
  }
}
