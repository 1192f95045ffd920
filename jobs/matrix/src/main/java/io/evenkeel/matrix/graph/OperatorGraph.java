package io.evenkeel.matrix.graph;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.settings.WorkerShape;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of an operator and of all that it depends on. Each operator is estimated until its inputs
 * have finished, is planned then, and finishes with its last result. This class does no I/O.
 */
public final class OperatorGraph<T extends OperatorOutput> {
  private final Operator<T> root;
  private final PlanContext context;

  /** Each comes after its inputs. */
  private final List<Node<?>> nodes = new ArrayList<>();

  private final Map<String, OrderedResults<?>> resultsByStage = new HashMap<>();

  /** Working files that an operator which has not finished may read, or that are the result's. */
  private Set<String> neededFiles = Set.of();

  private final List<String> obsoleteFiles = new ArrayList<>();

  /** {@code directory} is where the attempts write. */
  public OperatorGraph(Operator<T> root, URI directory, WorkerShape shape, int workers) {
    this.root = root;
    this.context = new PlanContext(directory, shape, workers);
    add(root);
  }

  /**
   * Estimates every operator, and plans none.
   *
   * @throws BadInputException if one could not run
   */
  public DryRun dryRun() {
    List<Estimate<?>> estimates = new ArrayList<>();
    nodes.forEach(node -> estimates.add(node.estimate()));
    return DryRun.of(estimates, context.workers());
  }

  /**
   * Returns the tasks that can run at once.
   *
   * @throws BadInputException if an operator refuses its input
   */
  public List<Task> start() {
    return advance();
  }

  /**
   * Takes note of a result, and returns the tasks that it makes possible.
   *
   * @throws BadInputException if an operator refuses its input
   */
  public List<Task> accept(AcceptedResult accepted) {
    OrderedResults<?> results =
        requireNonNull(resultsByStage.get(accepted.stage()), accepted.stage());
    results.add(accepted);
    return results.isComplete() ? advance() : List.of();
  }

  /** The working files that have lost their last reader since the last call. */
  public List<String> takeObsoleteFiles() {
    List<String> files = List.copyOf(obsoleteFiles);
    obsoleteFiles.clear();
    return files;
  }

  public boolean isFinished() {
    return context.isFinished(root);
  }

  /** The last operator's output, which is an estimate until the graph has finished. */
  public T output() {
    return context.outputOf(root);
  }

  /** The cost of the tasks that have been planned, and the estimate of the others. */
  public double totalUnitSeconds() {
    return nodes.stream().mapToDouble(node -> node.unitSeconds).sum();
  }

  /** The sums of the operators' statistics. */
  public Map<String, Long> statistics() {
    Map<String, Long> statistics = new LinkedHashMap<>();
    for (Node<?> node : nodes) {
      node.statistics.forEach((name, value) -> statistics.merge(name, value, Long::sum));
    }
    return statistics;
  }

  /** Those of the finished operators. An input that is read twice is warned of once. */
  public List<String> warnings() {
    return nodes.stream().flatMap(node -> node.warnings.stream()).distinct().toList();
  }

  private void add(Operator<?> operator) {
    if (nodes.stream().noneMatch(node -> node.operator == operator)) {
      operator.inputs().forEach(this::add);
      nodes.add(new Node<>(operator));
    }
  }

  private List<Task> advance() {
    List<Task> tasks = new ArrayList<>();
    for (Node<?> node : nodes) {
      if (!context.isFinished(node.operator)) {
        tasks.addAll(node.advance());
      }
    }
    findObsoleteFiles();
    return tasks;
  }

  private void findObsoleteFiles() {
    Set<String> before = neededFiles;
    Stream<Operator<?>> stillRead =
        nodes.stream()
            .filter(node -> !context.isFinished(node.operator))
            .flatMap(node -> node.operator.inputs().stream());
    neededFiles =
        Stream.concat(stillRead, Stream.of(root))
            .filter(context::isFinished)
            .flatMap(operator -> context.outputOf(operator).workingFiles())
            .collect(Collectors.toSet());
    before.stream().filter(file -> !neededFiles.contains(file)).forEach(obsoleteFiles::add);
  }

  private final class Node<O extends OperatorOutput> {
    final Operator<O> operator;
    double unitSeconds;
    Map<String, Long> statistics = Map.of();
    List<String> warnings = List.of();
    private @Nullable OrderedResults<O> results;

    Node(Operator<O> operator) {
      this.operator = operator;
    }

    /** Plans or finishes the operator if it can, and returns any new tasks. */
    List<Task> advance() {
      List<Task> tasks = List.of();
      if (results == null && operator.inputs().stream().allMatch(context::isFinished)) {
        tasks = plan();
      }
      if (results != null && results.isComplete()) {
        context.finish(operator, results.output());
        warnings = operator.warnings(context);
      } else {
        estimate();
      }
      statistics = operator.statistics(context);
      return tasks;
    }

    Estimate<O> estimate() {
      Estimate<O> estimate = operator.estimate(context);
      context.expect(operator, estimate.output());
      if (results == null) {
        unitSeconds = estimate.computeSeconds() + estimate.formatSeconds();
      }
      return estimate;
    }

    private List<Task> plan() {
      Plan<O> plan = operator.plan(context);
      results = new OrderedResults<>(plan);
      unitSeconds = Plan.unitSeconds(plan.tasks());
      for (Task task : plan.tasks()) {
        if (resultsByStage.put(task.stage().name(), results) != null) {
          throw new IllegalStateException("Two stages are named " + task.stage().name());
        }
      }
      return plan.tasks();
    }
  }
}
