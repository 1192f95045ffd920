package io.evenkeel.bench.als;

import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.blas.JavaBLAS;
import java.io.IOException;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.ml.recommendation.ALSModel;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Spark's best items for each user of a saved ALS model, left in whatever order and nesting it has
 * them. Takes METHOD MODEL OUT K, where METHOD is "recommendForAllUsers" or "NEAREST BY".
 */
public final class RecommendAll {
  private RecommendAll() {}

  public static void main(String[] arguments) throws IOException {
    String model = arguments[1];
    int k = Integer.parseInt(arguments[3]);
    try (SparkSession spark = SparkSession.builder().appName(arguments[0]).getOrCreate()) {
      // This also keeps the start of Spark SQL and of the executors' first tasks off the clock.
      spark.read().parquet(model + "/itemFactors").count();
      String kernel =
          JavaSparkContext.fromSparkContext(spark.sparkContext())
              .parallelize(List.of(0), 1)
              .map(any -> name(BLAS.getInstance()) + " " + name(JavaBLAS.getInstance()))
              .first();
      long start = System.nanoTime();
      Dataset<Row> best =
          arguments[0].equals("NEAREST BY")
              ? nearestBy(spark, model, k)
              : ALSModel.load(model).recommendForAllUsers(k);
      best.write().parquet(arguments[2]);
      System.out.println(
          "{\"seconds\": %s, \"kernels\": \"%s\"}"
              .formatted((System.nanoTime() - start) / 1e9, kernel));
    }
  }

  private static String name(BLAS kernel) {
    return kernel.getClass().getSimpleName();
  }

  private static Dataset<Row> nearestBy(SparkSession spark, String model, int k) {
    spark.read().parquet(model + "/userFactors").createOrReplaceTempView("users");
    spark.read().parquet(model + "/itemFactors").createOrReplaceTempView("items");
    return spark.sql(
        """
        SELECT u.id AS query_id, i.id AS match_id
        FROM users u JOIN items i
        EXACT NEAREST %s BY SIMILARITY vector_inner_product(u.features, i.features)
        """
            .formatted(k));
  }
}
