package io.evenkeel.matrix.multiply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.array.ArrayLayout;
import io.evenkeel.formats.array.ArraySource;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.StoredType;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.dense.CopySlabsWork;
import io.evenkeel.matrix.dense.PartialProductWork;
import io.evenkeel.matrix.dense.StripeWork;
import io.evenkeel.matrix.dense.SumWork;
import io.evenkeel.matrix.dense.TiledProduct;
import io.evenkeel.matrix.dense.Tiling;
import io.evenkeel.matrix.graph.DryRun;
import io.evenkeel.matrix.graph.MatrixJobType;
import io.evenkeel.matrix.kernel.BufferPool;
import io.evenkeel.matrix.write.OutputNames;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MultiplyPlannerTest {
  private static final WorkerShape GIB = new WorkerShape(1, 1L << 30);
  private static final WorkerShape USUAL = new WorkerShape(1, 2L << 30);
  private static final FileSystems FILES = new FileSystems(new Configuration(false));

  @Test
  void everyPlanFitsItsWorker() {
    Random random = new Random(3);
    int planned = 0;
    while (planned < 1500) {
      long rows = length(random);
      long inner = length(random);
      long columns = length(random);
      if (Stream.of(1.0 * rows * inner, 1.0 * inner * columns, 1.0 * rows * columns)
          .anyMatch(entries -> entries * 8 > Shape.MAX_BYTES)) {
        continue;
      }
      planned++;
      ElementType type = random.nextBoolean() ? ElementType.FLOAT64 : ElementType.FLOAT32;
      String place = random.nextBoolean() ? "file:/" : "hdfs://cluster/";
      WorkerShape shape =
          new WorkerShape(
              1 << random.nextInt(6), WorkerShape.MIN_MEMORY_BYTES << random.nextInt(9));
      int workers = random.nextInt(1, 1 << random.nextInt(1, 11));
      MultiplyRequest request =
          request(
              matrix(place + "a/", rows, inner, type, random.nextBoolean()),
              matrix(place + "b/", inner, columns, type, random.nextBoolean()));

      List<Task> tasks = multiplyingTasks(request, shape, workers);
      Stage stage = tasks.get(tasks.size() - 1).stage();
      Tiling tiling = product(stage).tiling();
      long tallest = stage.work() instanceof StripeWork ? stage.largestPiece() : rows;
      assertThat(tiling.bufferBytes(tallest, type))
          .as("%s", request)
          .isLessThanOrEqualTo(shape.bufferBytes());
      assertThat(
              List.of(
                  tiling.tileBytes(tallest, type),
                  tiling.chunkBytes(tallest, type),
                  tiling.panelBytes(type)))
          .allMatch(bytes -> bytes <= BufferPool.MAX_BUFFER_BYTES);
      long checkBytes = 16 * (2 * tallest + tiling.tileColumns() + tiling.chunkDepth());
      assertThat(checkBytes).isLessThan(shape.heapBytes() / 2);
      if (tasks.size() == 1) {
        assertThat(stage.largestPiece())
            .isLessThanOrEqualTo((tasks.get(0).range().length() + workers - 1) / workers);
      } else {
        assertThat(tasks.size() % workers).isZero();
        assertThat(plan(request, shape, workers).statistics().get("bufferBytes").longValue())
            .isLessThanOrEqualTo(shape.bufferBytes());
      }
      assertThat(tasks).allMatch(task -> task.size() > 0 && Double.isFinite(task.size()));
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {8192, 65_536, 1_000_000})
  void memoryStaysFixedAndReadsStayRepaidAsTheMatricesGrow(long side) {
    Source square = matrix("hdfs://cluster/", side, side, ElementType.FLOAT64, false);
    Map<String, Number> statistics = plan(request(square, square), GIB, 2).statistics();
    assertThat(statistics.get("bufferBytes").longValue()).isLessThanOrEqualTo(GIB.bufferBytes());
    assertThat(statistics.get("flops").doubleValue() / statistics.get("bytesToRead").doubleValue())
        .isGreaterThan(100);
  }

  @Test
  void readsAOnceAndBOnceForEachWorkerWhenMemoryAllows() {
    Source square = matrix("hdfs://cluster/", 8192, 8192, ElementType.FLOAT64, false);
    DryRun plan = plan(request(square, square), GIB, 2);
    assertThat(plan.statistics())
        .containsEntry("bytesToRead", 3 * (512L << 20))
        .containsEntry("bytesToWrite", 128 + (512L << 20))
        .containsEntry("flops", 1L << 40);
    assertThat(String.join("\n", plan.lines()))
        .contains("with B kept", "1.5 GiB", "on 2 workers of 1 core");
  }

  @Test
  void cutsSeveralStripesForEachWorkerThatCanKeepB() {
    Source square = matrix("hdfs://cluster/", 8192, 8192, ElementType.FLOAT64, false);
    DryRun plan = plan(request(square, square), USUAL, 2);
    assertThat(plan.statistics()).containsEntry("bytesToRead", 3 * (512L << 20));
    assertThat(String.join("\n", plan.lines())).contains("8 stripes of up to 1,024 rows");
    assertThat(firstTask(request(square, square), USUAL, 2).stage().setup().seconds()).isPositive();
  }

  @ParameterizedTest
  @ValueSource(longs = {4096, 6000, 12_000, 16_384, 24_000, 32_768, 40_000, 45_000})
  void twoUsualWorkersReadThreeMatricesInSeveralStripesEach(long side) {
    Source square = matrix("hdfs://cluster/", side, side, ElementType.FLOAT64, false);
    DryRun plan = plan(request(square, square), USUAL, 2);
    assertThat(plan.statistics().get("bytesToRead").doubleValue() / (8.0 * side * side))
        .isBetween(2.99, 3.5);
    assertThat(firstTask(request(square, square), USUAL, 2).stage().pieces(side))
        .isGreaterThanOrEqualTo(8);
  }

  @ParameterizedTest
  @ValueSource(longs = {4096, 5120, 8192})
  void twoLocalWorkersKeepBInMemoryForFourStripesEach(long side) {
    Source square = matrix("file:/", side, side, ElementType.FLOAT64, false);
    assertThat(String.join("\n", plan(request(square, square), USUAL, 2).lines()))
        .contains("8 stripes", "with B kept in memory");
  }

  @Test
  void aBThatNoWorkerCanKeepIsCutIntoSlabsThatOneCan() {
    Source square = matrix("hdfs://cluster/", 65_536, 65_536, ElementType.FLOAT64, false);
    DryRun plan = plan(request(square, square), USUAL, 2);

    assertThat(plan.statistics()).containsEntry("gridColumns", 2L);
    assertThat(String.join("\n", plan.lines())).contains("a slab of B kept", "of it on its disk");
  }

  @ParameterizedTest
  @CsvSource({"50000, 3", "65536, 5", "100000, 10"})
  void twoWorkersWithAnEighthOfBInMemoryReadLittleMoreThanThreeMatrices(long side, long gibibytes) {
    Source square = matrix("hdfs://cluster/", side, side, ElementType.FLOAT64, false);
    DryRun plan = plan(request(square, square), new WorkerShape(1, gibibytes << 30), 2);

    assertThat(plan.statistics().get("bytesToRead").doubleValue() / (8.0 * side * side))
        .isBetween(2.99, 3.5);
  }

  /** The limits are 11 for sixteen workers, and otherwise 1.3 times 2√p. */
  @ParameterizedTest
  @CsvSource({
    "16, 4096, 11", "16, 16384, 11", "16, 65536, 11", "17, 16384, 11",
    "100, 16384, 26", "100, 100000, 26", "1000, 16384, 82", "1000, 100000, 82"
  })
  void manyWorkersReadLittleMoreThanAGridMust(int workers, long side, double matrices) {
    Source square = matrix("hdfs://cluster/", side, side, ElementType.FLOAT64, false);
    Map<String, Number> plan = plan(request(square, square), USUAL, workers).statistics();

    // The copy of B and the join of C each read a matrix and write one.
    assertThat(plan.get("bytesToRead").doubleValue() / (8.0 * side * side))
        .isBetween(2 * Math.sqrt(workers) + 1.99, matrices);
    assertThat(plan).containsEntry("bytesToWrite", 128 + 3 * 8 * side * side);
  }

  @Test
  void aBThatIsStoredByColumnsNeedsNoCopy() {
    Source a = matrix("hdfs://cluster/a/", 16_384, 16_384, ElementType.FLOAT64, false);
    Source b = matrix("hdfs://cluster/b/", 16_384, 16_384, ElementType.FLOAT64, true);

    assertThat(plan(request(a, b), USUAL, 16).statistics())
        .containsEntry("bytesToRead", 9 * (2L << 30))
        .containsEntry("bytesToWrite", 128 + 2 * (2L << 30));
  }

  @Test
  void aTallAAndASmallBStayInStripes() {
    Source a = matrix("hdfs://cluster/a/", 10_000_000, 256, ElementType.FLOAT64, false);
    Source b = matrix("hdfs://cluster/b/", 256, 256, ElementType.FLOAT64, false);

    assertThat(plan(request(a, b), USUAL, 100).statistics()).containsEntry("gridColumns", 1L);
  }

  @Test
  void theCopyOfBIsDeletedOnceTheCellsAreDoneAndTheTilesOnceTheyAreJoined() {
    Source square = matrix("hdfs://cluster/", 16_384, 16_384, ElementType.FLOAT64, false);
    Job job = JobTypes.plan(request(square, square), new JobContext("job", USUAL, 16, FILES));

    List<Task> cells = accept(job, job.firstTasks());
    assertThat(cells).hasSize(16).allMatch(cell -> product(cell.stage()).tiling().staggered());
    assertThat(cells.stream().map(cell -> cell.stage().setup()).distinct()).hasSize(4);
    assertThat(job.takeObsoleteFiles()).isEmpty();
    List<Task> join = accept(job, cells);
    assertThat(job.takeObsoleteFiles()).map(FileSystems::name).containsExactly("multiply-copy-b");
    assertThat(accept(job, join)).isEmpty();
    assertThat(job.takeObsoleteFiles()).hasSize(16);
  }

  @Test
  void aTopKWritesOnlyItsEntries() {
    Source a = matrix("hdfs://cluster/a/", 100_000, 128, ElementType.FLOAT32, false);
    Source b = matrix("hdfs://cluster/b/", 50_000, 128, ElementType.FLOAT32, false);
    OutputSpec output = new OutputSpec(URI.create("hdfs://cluster/c.csv"), false);
    MultiplyRequest request =
        new MultiplyRequest(
            a,
            b,
            false,
            true,
            ElementType.FLOAT32,
            false,
            new EntrySelection(10, null, false),
            output,
            OutputNames.DEFAULT);

    assertThat(plan(request, GIB, 2).statistics())
        .containsEntry("bytesToWrite", 100_000L * (8 + 10 * 8))
        .containsEntry("scratchBytes", 0L);
  }

  @Test
  void sumsSegmentsInTheirOrderWhateverOrderTheyFinishIn() {
    MultiplyRequest request =
        request(
            matrix("hdfs://cluster/", 4, 10_000_000, ElementType.FLOAT64, false),
            matrix("hdfs://cluster/", 10_000_000, 4, ElementType.FLOAT64, false));
    Job job = JobTypes.plan(request, new JobContext("job", GIB, 2, FILES));
    Task first = job.firstTasks().get(0);
    long segments = first.range().length();
    assertThat(segments).isGreaterThanOrEqualTo(2);

    List<Task> next = List.of();
    for (long segment = segments - 1; segment >= 0; segment--) {
      assertThat(next).isEmpty();
      Range range = new Range(segment, segment + 1);
      next =
          job.onAccepted(
              new AcceptedResult(
                  first.stage().name(), range, "a" + segment, new TaskResult(0, 128)));
    }

    Task sum = next.get(0);
    assertThat(((SumWork) sum.stage().work()).partials())
        .isEqualTo(LongStream.range(0, segments).mapToObj(segment -> "a" + segment).toList());
    assertThat(job.totalUnitSeconds())
        .isCloseTo(
            segments * first.stage().unitSeconds() + 16 * sum.stage().unitSeconds(), within(1e-12));
  }

  private static long length(Random random) {
    return (long) Math.pow(2, random.nextDouble(random.nextBoolean() ? 18 : 42));
  }

  private static Task firstTask(MultiplyRequest request, WorkerShape shape, int workers) {
    return JobTypes.plan(request, new JobContext("job", shape, workers, FILES)).firstTasks().get(0);
  }

  /** Those that follow any copy of B. */
  private static List<Task> multiplyingTasks(
      MultiplyRequest request, WorkerShape shape, int workers) {
    Job job = JobTypes.plan(request, new JobContext("job", shape, workers, FILES));
    List<Task> first = job.firstTasks();
    return first.get(0).stage().work() instanceof CopySlabsWork ? accept(job, first) : first;
  }

  /** Gives each task one result, named after its stage, and returns the tasks that follow. */
  private static List<Task> accept(Job job, List<Task> tasks) {
    List<Task> next = new ArrayList<>();
    for (Task task : tasks) {
      String stage = task.stage().name();
      next.addAll(
          job.onAccepted(new AcceptedResult(stage, task.range(), stage, new TaskResult(0, 1))));
    }
    return next;
  }

  private static DryRun plan(MultiplyRequest request, WorkerShape shape, int workers) {
    return MatrixJobType.dryRun(request, shape, workers);
  }

  private static TiledProduct product(Stage stage) {
    return stage.work() instanceof StripeWork stripe
        ? stripe.product()
        : ((PartialProductWork) stage.work()).product();
  }

  private static MultiplyRequest request(Source a, Source b) {
    return new MultiplyRequest(
        a,
        b,
        false,
        false,
        a.naturalType(),
        new OutputSpec(a.pinned().get(0).path().resolve("c.npy"), false));
  }

  private static Source matrix(
      String place, long rows, long columns, ElementType type, boolean fortranOrder) {
    return ArraySource.of(
        new PinnedFile(URI.create(place + "m.npy"), 1, 128 + rows * columns * type.bytes(), 0),
        new ArrayLayout(
            StoredType.of(type), false, fortranOrder, Shape.of(rows, columns), 128, false));
  }
}
