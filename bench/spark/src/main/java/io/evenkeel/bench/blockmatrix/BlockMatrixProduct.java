package io.evenkeel.bench.blockmatrix;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.ludovic.netlib.blas.BLAS;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.mllib.linalg.DenseMatrix;
import org.apache.spark.mllib.linalg.Matrix;
import org.apache.spark.mllib.linalg.distributed.BlockMatrix;
import scala.Tuple2;

/**
 * Spark's product of two square float64 .npy files, with every advantage: executors read their
 * blocks straight from the files, and leave the result as raw blocks, named ROW-COLUMN, by columns.
 * Takes A B DIRECTORY SIZE BLOCK, where BLOCK divides SIZE.
 */
public final class BlockMatrixProduct {
  private BlockMatrixProduct() {}

  public static void main(String[] arguments) {
    String directory = arguments[2];
    int size = Integer.parseInt(arguments[3]);
    int block = Integer.parseInt(arguments[4]);
    try (var spark = new JavaSparkContext(new SparkConf().setAppName("BlockMatrix"))) {
      long start = System.nanoTime();
      List<String> kernels =
          load(spark, arguments[0], size, block)
              .multiply(load(spark, arguments[1], size, block))
              .blocks()
              .toJavaRDD()
              .map(
                  tile -> {
                    write(new Path(directory, tile._1()._1() + "-" + tile._1()._2()), tile._2());
                    return BLAS.getInstance().getClass().getSimpleName();
                  })
              .collect();
      System.out.println(
          "{\"seconds\": %s, \"kernels\": \"%s\"}"
              .formatted(
                  (System.nanoTime() - start) / 1e9,
                  String.join(" ", kernels.stream().distinct().toList())));
    }
  }

  private static BlockMatrix load(JavaSparkContext spark, String file, int size, int block) {
    List<Integer> stripes = IntStream.range(0, size / block).boxed().toList();
    var tiles =
        spark
            .parallelize(stripes, stripes.size())
            .flatMap(stripe -> read(new Path(file), size, block, stripe).iterator());
    return new BlockMatrix(tiles.rdd(), block, block, size, size);
  }

  private static List<Tuple2<Tuple2<Object, Object>, Matrix>> read(
      Path file, int size, int block, int stripe) throws IOException {
    double[][] values = new double[size / block][block * block];
    byte[] row = new byte[size * Double.BYTES];
    FileSystem fileSystem = file.getFileSystem(new Configuration());
    long header = fileSystem.getFileStatus(file).getLen() - (long) size * row.length;
    try (FSDataInputStream in = fileSystem.open(file)) {
      in.seek(header + (long) stripe * block * row.length);
      for (int i = 0; i < block; i++) {
        in.readFully(row);
        DoubleBuffer numbers = ByteBuffer.wrap(row).order(LITTLE_ENDIAN).asDoubleBuffer();
        for (double[] tile : values) {
          numbers.get(tile, i * block, block);
        }
      }
    }
    List<Tuple2<Tuple2<Object, Object>, Matrix>> tiles = new ArrayList<>();
    for (int j = 0; j < values.length; j++) {
      tiles.add(
          new Tuple2<>(new Tuple2<>(stripe, j), new DenseMatrix(block, block, values[j], true)));
    }
    return tiles;
  }

  private static void write(Path file, Matrix tile) throws IOException {
    double[] values = ((DenseMatrix) tile).values();
    ByteBuffer bytes = ByteBuffer.allocate(values.length * Double.BYTES).order(LITTLE_ENDIAN);
    bytes.asDoubleBuffer().put(values);
    try (OutputStream out = file.getFileSystem(new Configuration()).create(file)) {
      out.write(bytes.array());
    }
  }
}
