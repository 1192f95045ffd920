package io.evenkeel.sandbox.harness;

import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Two matrices in HDFS whose product is quick to check at any size: B moves and doubles columns.
 */
public record KnownProduct(Path a, Path b, int rows, int columns) {
  /** One task's worth. */
  public static KnownProduct small(TestCluster cluster) throws IOException {
    return write(cluster, 30, 20);
  }

  /** Enough work for a policy to share it among workers. */
  public static KnownProduct large(TestCluster cluster) throws IOException {
    return write(cluster, 3000, 2000);
  }

  /** The words of a command line that multiplies them. */
  public Object[] into(Path c) {
    return new Object[] {"multiply", a, b, c};
  }

  public void assertIsAt(FileSystem fs, Path c) throws IOException {
    Npy.read(fs, c)
        .assertCloseTo(
            Npy.of(rows, columns, (row, column) -> 2 * entry(row, (column + 1) % columns)), 0);
  }

  private static KnownProduct write(TestCluster cluster, int rows, int columns) throws IOException {
    Npy a = Npy.of(rows, columns, KnownProduct::entry);
    Npy b = Npy.of(columns, columns, (row, column) -> row == (column + 1) % columns ? 2 : 0);
    return new KnownProduct(
        a.write(cluster.fs(), cluster.path(rows + "/a.npy")),
        b.write(cluster.fs(), cluster.path(rows + "/b.npy")),
        rows,
        columns);
  }

  private static double entry(int row, int column) {
    return row * 10_000.0 + column;
  }
}
