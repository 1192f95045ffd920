package io.evenkeel.matrix.product;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.SparsePart;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.algorithm.ProductSpec;
import io.evenkeel.matrix.factor.DenseFactor;
import io.evenkeel.matrix.factor.Factor;
import io.evenkeel.matrix.factor.SparseFactor;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.OperatorGraph;
import java.net.URI;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ProductPlanTest {
  private static final WorkerShape GIB = new WorkerShape(1, 1L << 30);
  private static final URI PARTS = URI.create("hdfs://cluster/parts");

  private final Random random = new Random(5);

  @Test
  void everyPlanFitsItsWorker() {
    for (int planned = 0; planned < 500; planned++) {
      ElementType type = random.nextBoolean() ? ElementType.FLOAT64 : ElementType.FLOAT32;
      long rows = length(21);
      long inner = length(21);
      Factor left =
          planned % 2 == 0 ? sparse(rows, inner, length(32)) : dense("a", rows, inner, type);
      Factor right =
          planned % 4 < 2
              ? sparse(inner, length(21), length(32))
              : left instanceof DenseFactor a && random.nextBoolean()
                  ? a.transposed()
                  : dense("b", inner, length(21), type);
      boolean listed =
          (left instanceof SparseFactor || right instanceof SparseFactor) && random.nextBoolean();
      WorkerShape shape =
          new WorkerShape(
              1 << random.nextInt(6), WorkerShape.MIN_MEMORY_BYTES << random.nextInt(2, 9));
      ProductSpec spec =
          new ProductSpec(
              left,
              right,
              OutputFormat.intermediate(type),
              Shape.of(rows, right.columns()),
              random.nextBoolean(),
              listed,
              MatrixHandle.Ids.NONE);

      WorkerShape worker =
          random.nextBoolean() ? shape : new WorkerShape(1, WorkerShape.MIN_MEMORY_BYTES);
      ProductPlan plan = ProductPlan.of(spec, worker, (int) length(10), PARTS);

      assertThat(figure(plan, "bufferBytes")).isLessThanOrEqualTo(worker.bufferBytes());
      OperatorGraph<MatrixHandle> graph =
          new OperatorGraph<>(ProductOperator.compute(Operator.of(spec)), PARTS, worker, 1);
      graph.start();
      assertThat(graph.totalUnitSeconds()).isPositive().isFinite();
    }
  }

  @Test
  void aTallGramMatrixReadsItsFileOnceAndDoesHalfTheArithmetic() {
    DenseFactor tall = dense("a", 500_000, 1024, ElementType.FLOAT64);
    ProductPlan plan = plan(tall.transposed(), tall, false);
    assertThat(figure(plan, "bytesToRead")).isBetween(4_096_000_000L, 4_300_000_000L);
    assertThat(figure(plan, "flops")).isEqualTo(500_000L * 1024 * 1025);
    assertThat(figure(plan, "tasks")).isGreaterThanOrEqualTo(2);
  }

  @Test
  void aGramMatrixLargerThanMemoryStillDoesHalfTheArithmetic() {
    DenseFactor wide = dense("a", 40_000, 30_000, ElementType.FLOAT64);
    ProductPlan plan = plan(wide, wide.transposed(), false);
    assertThat(figure(plan, "flops")).isEqualTo(30_000L * 40_000 * 40_001);
    assertThat(String.join("\n", plan.describe())).contains("mirror images");
  }

  @Test
  void refusesSparseFactorsWhoseOneColumnMayNotFit() {
    Factor vast = sparse(100_000_000, 100_000_000, 1L << 30);
    assertThatThrownBy(() -> plan(vast, vast, true))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("inner dimension of 100,000,000")
        .hasMessageContaining("--worker-memory");
  }

  private static ProductPlan plan(Factor left, Factor right, boolean sparse) {
    ElementType type = left instanceof DenseFactor a ? a.type() : ElementType.FLOAT64;
    return ProductPlan.of(
        new ProductSpec(
            left,
            right,
            OutputFormat.intermediate(type),
            Shape.of(left.rows(), right.columns()),
            false,
            sparse,
            MatrixHandle.Ids.NONE),
        GIB,
        2,
        PARTS);
  }

  private static long figure(ProductPlan plan, String name) {
    return requireNonNull(plan.statistics().get(name)).longValue();
  }

  private long length(int maxBits) {
    return (long) Math.pow(2, random.nextDouble(maxBits));
  }

  private static DenseFactor dense(String name, long rows, long columns, ElementType type) {
    return new DenseFactor(
        new PinnedFile(PARTS.resolve(name), 1, 128 + rows * columns * type.bytes(), 0),
        128,
        type,
        false,
        rows,
        columns,
        true);
  }

  private static Factor sparse(long rows, long columns, long entries) {
    SparsePart whole =
        new SparsePart(
            "part",
            0,
            (int) rows,
            (int) Math.min(rows, entries),
            Math.min(entries, rows * columns));
    return new SparseFactor(
        new SparseMatrix(rows, columns, ElementType.FLOAT64, PARTS, List.of(whole)));
  }
}
