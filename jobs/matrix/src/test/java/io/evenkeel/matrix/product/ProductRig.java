package io.evenkeel.matrix.product;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.commit.PartFile;
import io.evenkeel.formats.io.PartedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseReader;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.algorithm.ProductSpec;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.OperatorGraph;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.testing.Driver;
import io.evenkeel.matrix.testing.Factors;
import io.evenkeel.matrix.testing.Npy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** Makes factors from arrays, and has a {@link Driver} multiply them. */
final class ProductRig implements AutoCloseable {
  record Entry(long row, int column, double value) {}

  private final Path directory;
  private final WorkerShape shape;
  private final Driver driver;
  private final Factors factors;
  private List<AcceptedResult> results = List.of();
  private int workers = 2;
  private int files;

  ProductRig(Kernel kernel, WorkerShape shape, Path directory) {
    this.directory = directory;
    this.shape = shape;
    this.factors = new Factors(directory);
    this.driver = new Driver(kernel, shape, directory.resolve("scratch"));
  }

  Driver driver() {
    return driver;
  }

  ProductRig forWorkers(int count) {
    workers = count;
    return this;
  }

  /** Those of the last product. */
  List<AcceptedResult> results() {
    return results;
  }

  DenseFactor dense(double[][] m, int columns, ElementType type, boolean rowMajor)
      throws IOException {
    return factors.dense(m, columns, type, rowMajor);
  }

  SparseFactor sparse(double[][] m, int columns, ElementType type) throws IOException {
    return factors.sparse(m, columns, type);
  }

  /** The whole product, row after row. */
  double[] multiply(Factor a, Factor b, ElementType type, boolean cosine) throws IOException {

    MatrixHandle product = run(product(a, b, type, cosine, false));
    List<PartFile> parts = ((PartedFile) ((MatrixHandle.Dense) product).array().file()).pieces();
    if (parts.isEmpty()) {
      return new double[0];
    }
    Path whole = Files.createFile(newFile());
    for (PartFile part : parts) {
      byte[] bytes = Files.readAllBytes(directory.resolve(part.name()));
      assertThat(bytes).hasSize((int) part.length());
      Files.write(whole, bytes, StandardOpenOption.APPEND);
    }
    return Npy.read(whole, "<f" + type.bytes(), "(" + a.rows() + ", " + b.columns() + ")");
  }

  /** For a product with a sparse factor. */
  List<Entry> nonzeros(Factor a, Factor b, ElementType type, boolean cosine) throws IOException {
    MatrixHandle product = run(product(a, b, type, cosine, true));
    List<Entry> entries = new ArrayList<>();
    try (SparseReader reader =
        new SparseReader(Driver.FILES, ((MatrixHandle.Sparse) product).matrix())) {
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
    driver.close();
  }

  private static ProductSpec product(
      Factor a, Factor b, ElementType type, boolean cosine, boolean sparse) {
    return new ProductSpec(
        a,
        b,
        OutputFormat.intermediate(type),
        Shape.of(a.rows(), b.columns()),
        cosine,
        sparse,
        MatrixHandle.Ids.NONE);
  }

  private MatrixHandle run(ProductSpec spec) throws IOException {
    OperatorGraph<MatrixHandle> graph =
        new OperatorGraph<>(
            ProductOperator.compute(Operator.of(spec)), directory.toUri(), shape, workers);
    results =
        driver.runTasks(
            graph.start(),
            accepted -> {
              assertThat(graph.isFinished()).isFalse();
              return graph.accept(accepted);
            });
    assertThat(graph.isFinished()).isTrue();
    return graph.output();
  }

  private Path newFile() {
    return directory.resolve("file-" + files++);
  }
}
