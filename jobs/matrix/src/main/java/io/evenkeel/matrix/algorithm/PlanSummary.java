package io.evenkeel.matrix.algorithm;

import io.evenkeel.common.Quantities;
import io.evenkeel.common.settings.WorkerShape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What {@code --dry-run} says of a product or a search.
 *
 * @param scratchBytes what passes through each worker's local disk
 * @param writesMore whether entries whose number cannot be known come on top of {@code
 *     bytesToWrite}
 */
public record PlanSummary(
    AlgorithmCost cost,
    WorkerShape shape,
    int workers,
    long bytesToWrite,
    long scratchBytes,
    boolean writesMore) {
  /** The plan in words, after a first line that says what it computes. */
  public List<String> lines(String first) {
    return List.of(
        first,
        "Plan:     "
            + cost.description()
            + (cost.columnBlocks() > 1
                ? ", in " + Quantities.count(cost.columnBlocks(), "column block")
                : ""),
        "Memory:   %s of buffers in each worker of %s"
            .formatted(Quantities.bytes(cost.bufferBytes()), Quantities.bytes(shape.memoryBytes())),
        "Reads:    " + Quantities.bytes(bytesToRead()),
        "Writes:   "
            + Quantities.bytes(cost.partialBytes() + bytesToWrite)
            + (writesMore ? ", and the entries that are found" : "")
            + (scratchBytes == 0
                ? ""
                : ", through " + Quantities.bytes(scratchBytes) + " of each worker's local disk"),
        "Time:     about %s on %s of %s"
            .formatted(
                Quantities.seconds(cost.seconds()),
                Quantities.count(workers, "worker"),
                Quantities.count(shape.cores(), "core")));
  }

  /** The plan in numbers, by their JSON names, after those of the job. */
  public Map<String, Number> statistics(Map<String, Long> ofJob) {
    Map<String, Number> statistics = new LinkedHashMap<>(ofJob);
    statistics.put("tasks", cost.attempts());
    statistics.put("stripeRows", cost.stripeRows());
    statistics.put("columnBlocks", cost.columnBlocks());
    statistics.put("innerSegments", cost.segments());
    statistics.put("workerMemoryBytes", shape.memoryBytes());
    statistics.put("bufferBytes", cost.bufferBytes());
    statistics.put("scratchBytes", scratchBytes);
    statistics.put("bytesToRead", bytesToRead());
    statistics.put("bytesToWrite", cost.partialBytes() + bytesToWrite);
    statistics.put("estimatedSeconds", cost.seconds());
    return statistics;
  }

  /** The numbers that a job reports of its product. */
  public Map<String, Long> jobStatistics(long rows, long columns, long inner) {
    Map<String, Long> statistics = new LinkedHashMap<>();
    statistics.put("rows", rows);
    statistics.put("columns", columns);
    statistics.put("inner", inner);
    // The cast holds a count past 2^63 at the largest long.
    statistics.put("flops", (long) cost.flops());
    return statistics;
  }

  private long bytesToRead() {
    return Math.round(cost.factorBytesRead() + (double) cost.partialBytes());
  }
}
