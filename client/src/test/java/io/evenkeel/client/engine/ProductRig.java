package io.evenkeel.client.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.commit.PartWriter;
import io.evenkeel.common.files.PartedFile;
import io.evenkeel.common.job.Accepted;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.formats.matrix.SparseWriter;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.OperatorGraph;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.multiply.ProductOperator;
import io.evenkeel.matrix.multiply.ProductPlan;
import io.evenkeel.matrix.product.ProductSpec;
import io.evenkeel.matrix.result.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.function.ObjDoubleConsumer;
import java.util.function.UnaryOperator;

/** Takes products through their stages on one worker, passing all work through JSON. */
final class ProductRig implements AutoCloseable {
  record Entry(long row, int column, double value) {}

  private final Path directory;
  private final WorkerShape shape;
  private final WorkerContext worker;
  private final Random random = new Random(7);
  private final List<Accepted> results = new ArrayList<>();
  private final List<Work> works = new ArrayList<>();
  private UnaryOperator<Work> change = work -> work;
  private ObjDoubleConsumer<ScriptedAttempt> script = (attempt, fraction) -> {};
  private long largestPiece = Long.MAX_VALUE;
  private int workers = 2;
  private int files;

  ProductRig(Kernel kernel, WorkerShape shape, Path directory) {
    this.directory = directory;
    this.shape = shape;
    this.worker = Driver.worker(kernel, shape, directory.resolve("scratch"));
  }

  /** Overrules the planner, so that a small product takes the paths of a vast one. */
  ProductRig changing(UnaryOperator<Work> change) {
    this.change = change;
    return this;
  }

  ProductRig inPiecesOf(long units) {
    largestPiece = units;
    return this;
  }

  ProductRig forWorkers(int count) {
    workers = count;
    return this;
  }

  ProductRig onProgress(ObjDoubleConsumer<ScriptedAttempt> script) {
    this.script = script;
    return this;
  }

  /** Those of the last product. */
  List<Accepted> results() {
    return results;
  }

  List<Work> works() {
    return works;
  }

  DenseFactor dense(double[][] m, int columns, ElementType type, boolean rowMajor)
      throws IOException {
    double[][] stored = rowMajor ? m : Npy.matrix(columns, m.length, (i, j) -> m[j][i]);
    String shape = "(" + m.length + ", " + columns + ")";
    Path file = Npy.write(newFile(), "<f" + type.bytes(), !rowMajor, shape, Npy.flat(stored));
    return Driver.factor(file);
  }

  /** In a few parts. */
  SparseFactor sparse(double[][] m, int columns, ElementType type) throws IOException {
    List<SparsePart> parts = new ArrayList<>();
    for (int first = 0; first < m.length; ) {
      int end = random.nextInt(first, m.length) + 1;
      Path file = newFile();
      try (PartWriter part = new PartWriter(Driver.FILES, file.toUri())) {
        SparseWriter writer = new SparseWriter(part::write, type);
        for (int row = first; row < end; row++) {
          for (int column = 0; column < columns; column++) {
            if (m[row][column] != 0) {
              writer.add(column, m[row][column]);
            }
          }
          writer.endRow();
        }
        parts.add(writer.finish(file.getFileName().toString(), first));
        part.finish();
      }
      first = end;
    }
    return new SparseFactor(new SparseMatrix(m.length, columns, type, directory.toUri(), parts));
  }

  /** The whole product, row after row. */
  double[] multiply(Factor a, Factor b, ElementType type, boolean cosine) throws IOException {
    Shape result = Shape.of(a.rows(), b.columns());
    MatrixHandle product =
        run(new ProductSpec(a, b, type, result, cosine, null, MatrixHandle.Ids.NONE));
    List<PartedFile.Piece> parts =
        ((PartedFile) ((MatrixHandle.Dense) product).array().file()).pieces();
    if (parts.isEmpty()) {
      return new double[0];
    }
    Path whole = Files.createFile(newFile());
    for (PartedFile.Piece part : parts) {
      byte[] bytes = Files.readAllBytes(directory.resolve(part.name()));
      assertThat(bytes).hasSize((int) part.length());
      Files.write(whole, bytes, StandardOpenOption.APPEND);
    }
    return Npy.read(whole, "<f" + type.bytes(), "(" + a.rows() + ", " + b.columns() + ")");
  }

  List<Entry> select(Factor a, Factor b, ElementType type, boolean cosine, Selection selection)
      throws IOException {
    Shape shape = Shape.of(a.rows(), b.columns());
    MatrixHandle product =
        run(new ProductSpec(a, b, type, shape, cosine, selection, MatrixHandle.Ids.NONE));
    SparseMatrix result = ((MatrixHandle.Sparse) product).matrix();
    List<Entry> entries = new ArrayList<>();
    try (SparseReader reader = new SparseReader(Driver.FILES, result)) {
      reader.seek(0, a.rows());
      while (reader.nextRow()) {
        while (reader.nextEntry()) {
          entries.add(new Entry(reader.row(), reader.column(), reader.value()));
        }
      }
    }
    return entries;
  }

  @Override
  public void close() {
    worker.close();
  }

  /** Takes each task's pieces from its end, so that results do not arrive in order. */
  private MatrixHandle run(ProductSpec spec) throws IOException {
    results.clear();
    works.clear();
    ProductPlan plan = ProductPlan.of(spec, shape, workers, directory.toUri());
    OperatorGraph<MatrixHandle> graph =
        new OperatorGraph<>(
            ProductOperator.compute(Operator.of(plan)), directory.toUri(), shape, workers);
    Deque<Task> queue = new ArrayDeque<>(graph.start());
    while (!queue.isEmpty()) {
      assertThat(graph.isFinished()).isFalse();
      Task task = queue.remove();
      long to = task.range().to();
      long from =
          Math.max(task.range().from(), to - Math.min(largestPiece, task.stage().largestPiece()));
      Accepted accepted = run(task.part(from, to));
      if (accepted.range().to() < to) {
        queue.add(task.part(accepted.range().to(), to));
      }
      if (task.range().from() < from) {
        queue.add(task.part(task.range().from(), from));
      }
      results.add(accepted);
      queue.addAll(graph.accept(accepted));
    }
    assertThat(graph.isFinished()).isTrue();
    return graph.output();
  }

  private Accepted run(Task piece) throws IOException {
    ScriptedAttempt attempt = new ScriptedAttempt("attempt-" + files++, piece.range(), script);
    Work work = Json.read(Json.write(change.apply(piece.stage().work())), Work.class);
    works.add(work);
    TaskResult result =
        Json.read(Json.write(JobTypes.run(work, attempt, worker)), TaskResult.class);
    assertThat(attempt.sealed()).isTrue();
    assertThat(attempt.reports()).isSorted().allMatch(fraction -> fraction >= 0 && fraction <= 1);
    return new Accepted(piece.stage().name(), attempt.range(), attempt.id(), result);
  }

  private Path newFile() {
    return directory.resolve("file-" + files++);
  }
}
