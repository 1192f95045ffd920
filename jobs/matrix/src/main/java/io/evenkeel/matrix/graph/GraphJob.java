package io.evenkeel.matrix.graph;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.Task;
import io.evenkeel.formats.commit.PendingOutput;
import io.evenkeel.formats.io.PinnedFile;
import java.io.IOException;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The job that runs any {@link OperatorGraph}, and commits its last operator's output. */
public final class GraphJob implements Job {
  private final OperatorGraph<ResultFile> graph;
  private final List<PinnedFile> inputs;
  private final PendingOutput output;
  private final long minResultBytes;
  private final List<Task> firstTasks;
  private final OverflowCheck overflows = new OverflowCheck();
  private @Nullable String refusal;

  /**
   * Plans the operators that can run at once.
   *
   * @param inputs the user's files, which must be unchanged at the commit
   * @param minResultBytes the space that the result is certain to need
   */
  public GraphJob(
      Operator<ResultFile> root,
      List<PinnedFile> inputs,
      OutputSpec output,
      long minResultBytes,
      JobContext context) {
    this.inputs = inputs;
    this.output = new PendingOutput(context.fileSystems(), context.jobId(), output);
    this.minResultBytes = minResultBytes;
    this.graph =
        new OperatorGraph<>(root, this.output.directory(), context.shape(), context.workers());
    this.firstTasks = unlessRefused(graph::start);
  }

  @Override
  public List<Task> firstTasks() {
    return firstTasks;
  }

  @Override
  public List<Task> onAccepted(AcceptedResult accepted) {
    overflows.merge(accepted.result());
    return unlessRefused(() -> graph.accept(accepted));
  }

  @Override
  public boolean plansFromResults() {
    return true;
  }

  @Override
  public List<URI> takeObsoleteFiles() {
    return graph.takeObsoleteFiles().stream()
        .map(name -> FileSystems.child(output.directory(), name))
        .toList();
  }

  @Override
  public Optional<String> refusal() {
    return Optional.ofNullable(refusal);
  }

  @Override
  public double totalUnitSeconds() {
    return graph.totalUnitSeconds();
  }

  @Override
  public Map<String, Long> statistics() {
    Map<String, Long> statistics = new LinkedHashMap<>(graph.statistics());
    if (refusal == null) {
      statistics.put("resultBytes", graph.output().bytes());
    }
    return statistics;
  }

  @Override
  public List<String> warnings() {
    // Until the end, the overflows' warning could still change.
    return graph.isFinished()
        ? Stream.concat(overflows.warnings().stream(), graph.warnings().stream()).toList()
        : graph.warnings();
  }

  @Override
  public long minResultBytes() {
    return refusal == null ? minResultBytes : 0;
  }

  @Override
  public void prepare() throws IOException {
    output.prepare(minResultBytes());
  }

  @Override
  public void commit() throws IOException {
    if (!graph.isFinished()) {
      throw new IllegalStateException("The last operator has not finished");
    }
    graph
        .output()
        .commit(
            output,
            () -> {
              for (PinnedFile input : inputs) {
                input.check(output.fileSystems());
              }
            });
  }

  @Override
  public void cleanUp() throws IOException {
    output.cleanUp();
  }

  private List<Task> unlessRefused(Supplier<List<Task>> step) {
    try {
      return refusal == null ? step.get() : List.of();
    } catch (BadInputException e) {
      refusal = e.getMessage();
      return List.of();
    }
  }
}
