package io.evenkeel.client.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.appmaster.history.Migration;
import io.evenkeel.client.cli.Console;
import io.evenkeel.client.cluster.ClusterClient;
import io.evenkeel.client.job.ClientContext;
import io.evenkeel.client.job.JobResult;
import io.evenkeel.client.job.SubmittedJob;
import io.evenkeel.client.report.JobSummary;
import io.evenkeel.client.report.ReportFile;
import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.NamedFiles;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.job.JobDriver;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.npy.NpyFormat;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.generate.GenerateRequest;
import io.evenkeel.matrix.multiply.MultiplyRequest;
import io.evenkeel.matrix.nearest.NearestRequest;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import io.evenkeel.shell.command.ShellCommand;
import io.evenkeel.shell.driver.RunDriver;
import io.evenkeel.shell.driver.RunInputs;
import io.evenkeel.shell.driver.RunPlan;
import io.evenkeel.shell.results.ResultDirectory;
import io.evenkeel.transfer.export.ExportOptions;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileUtil;

/** The demo's jobs, each with a check that shares no code with the workers. */
record Demo(ClusterClient client, ClientContext context, Console console) {
  private static final int ROWS = 6000;
  private static final int INNER = 3000;
  private static final int COLUMNS = 4000;
  private static final int SLOWDOWN = 4;
  private static final int MAX_MIGRATIONS_SHOWN = 4;
  private static final int COMMANDS = 12;
  private static final int VECTORS = 20_000;
  private static final int DIMENSION = 64;
  private static final int NEIGHBOURS = 5;
  private static final int VECTORS_CHECKED = 40;

  /** The entries are all positive, so rounding stays far below this. */
  private static final double TOLERANCE = 1e-11;

  void run(ReportFile report) throws IOException {
    JobDriver.Context staging = client.driverContext();
    URI directory = staging.stagingPath("demo-" + JobSubmission.newId());
    staging.createStaging(directory);
    try {
      console.say(
          "\nGenerating a.npy (%s x %s) and b.npy (%<s x %s).".formatted(ROWS, INNER, COLUMNS));
      Source a = generate(ROWS, INNER, 1, FileSystems.child(directory, "a.npy"));
      Source b = generate(INNER, COLUMNS, 2, FileSystems.child(directory, "b.npy"));
      URI c = FileSystems.child(directory, "c.npy");
      multiply(a, b, c, report);
      search(directory);
      runCommands(FileSystems.child(directory, "results"));
      export(c);
    } finally {
      staging.removeStaging(directory);
    }
  }

  private Source generate(int rows, int columns, int seed, URI file) throws IOException {
    OutputSpec output = new OutputSpec(file, false);
    client
        .submit(new GenerateRequest(rows, columns, ElementType.FLOAT64, seed, output))
        .await()
        .requireSuccess();
    return NpyFormat.open(context.fileSystems(), file);
  }

  private void multiply(Source a, Source b, URI c, ReportFile report) throws IOException {
    console.say(
        "\nMultiplying them, with one worker held to a quarter of its speed."
            + " The balancer is not told.");
    int usual = context.setting(Settings.SLOWDOWN);
    context.configuration().setInt(Settings.SLOWDOWN.key(), SLOWDOWN);
    SubmittedJob job =
        client.submit(
            new MultiplyRequest(a, b, false, false, ElementType.FLOAT64, new OutputSpec(c, false)));
    context.configuration().setInt(Settings.SLOWDOWN.key(), usual);
    List<Migration> migrations = new ArrayList<>();
    JobResult result =
        job.await(
            (applicationId, record) -> {
              report.write(applicationId, record);
              migrations.addAll(record.history().migrations());
            });
    result.requireSuccess();
    double error = checkProduct(a, b, NpyFormat.open(context.fileSystems(), c));
    // The job's first worker is the slow one.
    String slow = result.status().workers().get(0).id();
    migrations.stream()
        .filter(move -> move.from().equals(slow) && move.reason().entropyBefore() > 0)
        .limit(MAX_MIGRATIONS_SHOWN)
        .forEach(move -> console.say(describe(move)));
    JobSummary.print(console, result);
    console.say(
        String.format(
            Locale.ROOT,
            "\n"
                + "The result is correct: read back here, C x equals A (B x) to within %.0e for a"
                + " random x.",
            error));
  }

  private static String describe(Migration move) {
    return String.format(
        Locale.ROOT,
        "At %s the slow worker had %s of work left, so %s %s another. Entropy: %.2f to %.2f.",
        Quantities.seconds(move.at()),
        Quantities.seconds(move.reason().finishBefore()),
        move.task(),
        move.reason().kind() == Migration.Kind.SPECULATION ? "were also given to" : "went to",
        move.reason().entropyBefore(),
        move.reason().entropyAfter());
  }

  /** Compares C·x with A·(B·x), and returns the largest relative difference. */
  private double checkProduct(Source a, Source b, Source c) throws IOException {
    double[] x = new SplittableRandom().doubles(COLUMNS, 1, 2).toArray();
    double[] expected = times(a, times(b, x));
    double[] actual = times(c, x);
    double worst = 0;
    for (int row = 0; row < expected.length; row++) {
      double error = Math.abs(actual[row] / expected[row] - 1);
      if (!(error <= TOLERANCE)) {
        throw new JobFailedException(
            "Row " + row + " of the demo's product is wrong. Please report this.");
      }
      worst = Math.max(worst, error);
    }
    return worst;
  }

  private double[] times(Source matrix, double[] vector) throws IOException {
    double[] product = new double[Math.toIntExact(matrix.shape().length(0))];
    ByteBuffer row =
        ByteBuffer.allocate(vector.length * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    StoredArray array = matrix.directView().orElseThrow();
    try (FSDataInputStream in = open(array.file().path())) {
      in.seek(array.dataOffset());
      for (int i = 0; i < product.length; i++) {
        in.readFully(row.array());
        for (int j = 0; j < vector.length; j++) {
          product[i] += row.getDouble(j * Double.BYTES) * vector[j];
        }
      }
    }
    return product;
  }

  private void search(URI directory) throws IOException {
    console.say(
        "\nFinding the %s nearest neighbours of each of %s."
            .formatted(NEIGHBOURS, Quantities.count(VECTORS, "vector")));
    Source vectors = generate(VECTORS, DIMENSION, 3, FileSystems.child(directory, "vectors.npy"));
    URI found = FileSystems.child(directory, "neighbours.csv");
    Criteria criteria =
        new Criteria(
            Metric.EUCLIDEAN, ElementType.FLOAT64, NEIGHBOURS, null, /* bestFirst= */ true);
    SubmittedJob job =
        client.submit(new NearestRequest(vectors, null, criteria, new OutputSpec(found, false)));
    JobSummary.lines(job.await().requireSuccess()).forEach(console::say);
    checkNeighbours(vectors.directView().orElseThrow(), found);
    console.say(
        "\nThe neighbours are correct: for %s random vectors, sorting all distances here gives the same."
            .formatted(VECTORS_CHECKED));
  }

  private void checkNeighbours(StoredArray array, URI found) throws IOException {
    ByteBuffer bytes =
        ByteBuffer.allocate(VECTORS * DIMENSION * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    List<String> lines;
    try (FSDataInputStream vectors = open(array.file().path());
        InputStream matches = open(found)) {
      vectors.readFully(array.dataOffset(), bytes.array());
      lines = new String(matches.readAllBytes(), UTF_8).lines().skip(1).toList();
    }
    for (int query : new SplittableRandom().ints(VECTORS_CHECKED, 0, VECTORS).toArray()) {
      List<Integer> listed =
          lines.subList(query * NEIGHBOURS, (query + 1) * NEIGHBOURS).stream()
              .map(line -> Integer.valueOf(line.split(",", -1)[1]))
              .toList();
      if (!listed.equals(neighbours(bytes.asDoubleBuffer(), query))) {
        throw new JobFailedException(
            "The demo's neighbours of row " + query + " are wrong. Please report this.");
      }
    }
  }

  private static List<Integer> neighbours(DoubleBuffer vectors, int query) {
    double[] squares = new double[VECTORS];
    for (int i = 0; i < VECTORS * DIMENSION; i++) {
      double difference = vectors.get(i) - vectors.get(query * DIMENSION + i % DIMENSION);
      squares[i / DIMENSION] += difference * difference;
    }
    return IntStream.range(0, VECTORS)
        .filter(row -> row != query)
        .boxed()
        .sorted(Comparator.comparingDouble(row -> squares[row]))
        .limit(NEIGHBOURS)
        .toList();
  }

  private void runCommands(URI directory) throws IOException {
    console.say(
        "\nRunning " + COMMANDS + " shell commands of unequal cost, the most expensive first.");
    StringBuilder text = new StringBuilder();
    for (int n = 1; n <= COMMANDS; n++) {
      text.append(
          String.format(Locale.ROOT, "cost=%.2f\tsleep %<.2f; echo $((%d * %<d))\n", n * 0.02, n));
    }
    RunInputs.TaskList tasks =
        RunInputs.TaskList.parse("squares", Optional.empty(), text.toString().getBytes(UTF_8));
    ResultDirectory results = new ResultDirectory(context.fileSystems(), directory);
    RunPlan plan = RunPlan.of(tasks, results, !client.driverContext().isLocal());
    try (RunDriver run = new RunDriver(plan, client.driverContext())) {
      SubmittedJob job = client.submit(run, false);
      JobSummary.lines(job.await().requireSuccess()).forEach(console::say);
    }
    for (ShellCommand command : plan.commands()) {
      try (InputStream in = results.files().open(command.id() + "/" + ResultDirectory.STDOUT)) {
        String printed = new String(in.readAllBytes(), UTF_8);
        if (!printed.equals(command.line() * command.line() + "\n")) {
          throw new JobFailedException("`" + command.text() + "` printed '" + printed + "'.");
        }
      }
    }
    console.say("\nEach command printed the square that it should.");
  }

  private void export(URI source) throws IOException {
    console.say("\nExporting " + FileSystems.name(source) + ", a range from each worker in turn.");
    Path directory = Files.createTempDirectory("evenkeel-demo");
    try {
      Path copy = directory.resolve("copy");
      ExportOptions options = ExportOptions.plainCopy(source, copy.toString(), false);
      JobSummary.lines(client.export(options, false, null).requireSuccess()).forEach(console::say);
      try (InputStream expected = open(source);
          InputStream found = NamedFiles.newInputStream(copy)) {
        if (!Arrays.equals(DigestUtils.sha256(expected), DigestUtils.sha256(found))) {
          throw new JobFailedException("The exported copy differs from its source.");
        }
      }
      console.say(
          "\nThe copy is correct: read again in one stream, its source has the same bytes.");
    } finally {
      FileUtil.fullyDelete(directory.toFile());
    }
  }

  private FSDataInputStream open(URI file) throws IOException {
    return context.fileSystems().of(file).open(new org.apache.hadoop.fs.Path(file));
  }
}
