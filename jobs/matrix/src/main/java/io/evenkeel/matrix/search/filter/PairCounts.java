package io.evenkeel.matrix.search.filter;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.TaskResult;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** How many pairs each kind of product has covered, by its name in the job's statistics. */
public record PairCounts(@JsonProperty("byProduct") Map<String, Long> byProduct) {
  static final String INT8 = "int8Pairs";
  static final String FLOAT32 = "float32Pairs";
  static final String FLOAT64 = "float64Pairs";
  static final String SPARSE = "sparsePairs";
  static final String UNFILTERED = "unfilteredPairs";

  public static final TaskResult.Key<PairCounts> KEY =
      new TaskResult.Key<>("pairCounts", PairCounts.class);
  public static final PairCounts NONE =
      new PairCounts(Map.of(INT8, 0L, FLOAT32, 0L, FLOAT64, 0L, SPARSE, 0L, UNFILTERED, 0L));

  public PairCounts {
    byProduct = Collections.unmodifiableMap(new TreeMap<>(byProduct));
  }

  /** Whether a job's statistics are those of a search. */
  public static boolean areIn(Map<String, Long> statistics) {
    return statistics.containsKey(INT8);
  }

  /** Names each product by which a search chose its candidates, with its count. */
  public static List<String> describe(Map<String, Long> statistics, String kernels) {
    return Stream.of(
            Map.entry(INT8, "Evenkeel's own in 8 bits"),
            Map.entry(FLOAT32, (kernels + " in float32").strip()),
            Map.entry(FLOAT64, (kernels + " in float64").strip()),
            Map.entry(SPARSE, "an inverted index"),
            Map.entry(UNFILTERED, "Java in float64"))
        .filter(product -> statistics.getOrDefault(product.getKey(), 0L) > 0)
        .map(
            product ->
                product.getValue()
                    + ", for "
                    + Quantities.count(statistics.getOrDefault(product.getKey(), 0L), "pair"))
        .toList();
  }

  static PairCounts of(String product, long pairs) {
    return new PairCounts(Map.of(product, pairs));
  }

  public PairCounts plus(PairCounts other) {
    Map<String, Long> sum = new TreeMap<>(byProduct);
    other.byProduct.forEach((product, pairs) -> sum.merge(product, pairs, Long::sum));
    return new PairCounts(sum);
  }
}
