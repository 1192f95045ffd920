package io.evenkeel.bench.balance;

import io.evenkeel.appmaster.history.JobDetails;
import io.evenkeel.bench.MasterConnection;
import io.evenkeel.bench.SandboxCluster;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.formats.array.ArrayLayout;
import io.evenkeel.formats.array.ArraySource;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.StoredType;
import io.evenkeel.formats.npy.NpyFormat;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.multiply.MultiplyRequest;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;

/**
 * A tall matrix times a square one, in HDFS. In that shape a product of a few seconds' arithmetic
 * still gives each of sixteen workers much more to compute than to read.
 */
final class TallProduct {
  private static final int ORDER = 2048;
  private static final int ROWS_CHECKED = 64;

  private final SandboxCluster sandbox;
  private final FileSystems fileSystems;
  private final int rows;
  private final Source a;
  private final Source b;

  /** Of the rows that are checked, the first entry of the product. */
  private final SortedMap<Integer, Double> expected = new TreeMap<>();

  TallProduct(SandboxCluster sandbox, int rows) throws IOException {
    this.sandbox = sandbox;
    this.fileSystems = sandbox.fileSystems();
    this.rows = rows;
    this.a = generate("/a.npy", rows, 1);
    this.b = generate("/b.npy", ORDER, 2);
    double[] column = new double[ORDER];
    try (FSDataInputStream in = open("/b.npy")) {
      for (int k = 0; k < ORDER; k++) {
        column[k] = row(in, k).get(0);
      }
    }
    try (FSDataInputStream in = open("/a.npy")) {
      for (int i = 1; i <= ROWS_CHECKED; i++) {
        int number = (int) ((rows - 1L) * i / ROWS_CHECKED);
        DoubleBuffer row = row(in, number);
        expected.put(
            number, IntStream.range(0, ORDER).mapToDouble(k -> row.get(k) * column[k]).sum());
      }
    }
  }

  /** Multiplies, checks the product and deletes it. The first worker is slowed by this factor. */
  JobDetails multiply(MasterConnection master, String policy, double slowdown) throws IOException {
    return multiply(master, a, rows, policy, slowdown);
  }

  /** The same for a part of A, with no worker slowed. */
  void multiplyFirstRows(MasterConnection master, int count) throws IOException {
    PinnedFile file = a.pinned().get(0);
    long header = file.length() - (long) rows * ORDER * Double.BYTES;
    var layout = ArrayLayout.byRows(StoredType.of(a.naturalType()), Shape.of(count, ORDER), header);
    multiply(master, ArraySource.of(file, layout), count, "entropy", 1);
  }

  private JobDetails multiply(
      MasterConnection master, Source left, int height, String policy, double slowdown)
      throws IOException {
    String id = JobSubmission.newId();
    String path = "/" + id + ".npy";
    OutputSpec output = new OutputSpec(sandbox.uri(path), false);
    var request = new MultiplyRequest(left, b, false, false, left.naturalType(), output);
    JobDetails job =
        master.run(
            new JobSubmission(
                id, request, policy, BalanceBenchmark.DEFAULT_THRESHOLD, 0, 0, slowdown, null));
    try (FSDataInputStream in = open(path)) {
      for (Map.Entry<Integer, Double> entry : expected.headMap(height).entrySet()) {
        if (!(Math.abs(row(in, entry.getKey()).get(0) - entry.getValue()) < 1e-9)) {
          throw new IOException("Row " + entry.getKey() + " of the product is wrong.");
        }
      }
    }
    fileSystems.of(output.path()).delete(new Path(output.path()), false);
    return job;
  }

  @Override
  public String toString() {
    return "%d × %d by %2$d × %2$d".formatted(rows, ORDER);
  }

  private Source generate(String path, int height, int seed) throws IOException {
    sandbox.evenkeel("generate", height, ORDER, sandbox.uri(path), "--seed", seed, "--local").run();
    return NpyFormat.open(fileSystems, sandbox.uri(path));
  }

  private FSDataInputStream open(String path) throws IOException {
    URI uri = sandbox.uri(path);
    return fileSystems.of(uri).open(new Path(uri));
  }

  private static DoubleBuffer row(FSDataInputStream npy, int number) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(ORDER * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    // The header's length stands after the magic and the version, and leaves those out.
    npy.readFully(0, bytes.array(), 0, 10);
    npy.readFully(10 + bytes.getShort(8) + (long) number * bytes.capacity(), bytes.array());
    return bytes.asDoubleBuffer();
  }
}
