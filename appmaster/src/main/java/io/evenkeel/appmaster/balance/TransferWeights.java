package io.evenkeel.appmaster.balance;

import io.evenkeel.common.protocol.NodeLoad;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;

/**
 * How a worker's fitness for transfers is judged.
 *
 * @param hostWeights each host's capacity until it has been measured; 1 for a host not listed
 */
public record TransferWeights(Map<String, Double> hostWeights, Coefficients coefficients) {
  /** A busy node can still send, so it is never presumed to have less to spare than this. */
  private static final double MIN_SPARE = 0.1;

  /** What each term counts for in the real load. Queue load is in seconds. */
  public record Coefficients(
      double queue, double network, double disk, double cpu, double memory, double connection) {}

  public TransferWeights {
    hostWeights = Map.copyOf(hostWeights);
  }

  /** For workers that make no transfers. */
  public static TransferWeights even() {
    return new TransferWeights(Map.of(), new Coefficients(1, 0, 0, 0, 0, 0));
  }

  /** Lightest first, with ties at random. */
  public static <W> List<W> rank(
      List<W> workers, ToDoubleFunction<? super W> realLoad, RandomGenerator random) {
    record Ranked<T>(T worker, double load, long tieBreaker) {}
    return workers.stream()
        .map(worker -> new Ranked<>(worker, realLoad.applyAsDouble(worker), random.nextLong()))
        .sorted(
            Comparator.<Ranked<W>>comparingDouble(Ranked::load)
                .thenComparingLong(Ranked::tieBreaker))
        .map(Ranked::worker)
        .toList();
  }

  /** Workers on one host share its capacity. */
  public double weight(String host, long workersOnHost) {
    return hostWeights.getOrDefault(host, 1.0) / workersOnHost;
  }

  public double realLoad(double queueLoad, NodeLoad node) {
    return coefficients.queue() * queueLoad
        + use(node)
        + coefficients.connection() * node.connections();
  }

  /** The share of a node's capacity that is not in use. */
  public double spare(NodeLoad node) {
    double full = use(new NodeLoad(1, 1, 1, 1, 0, 0));
    return full == 0 ? 1 : Math.max(MIN_SPARE, 1 - use(node) / full);
  }

  private double use(NodeLoad node) {
    return coefficients.network() * node.network()
        + coefficients.disk() * node.disk()
        + coefficients.cpu() * node.cpu()
        + coefficients.memory() * node.memory();
  }
}
