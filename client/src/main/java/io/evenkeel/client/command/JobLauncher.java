package io.evenkeel.client.command;

import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.job.Venue;
import io.evenkeel.common.commit.Output;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.matrix.graph.DryRun;
import io.evenkeel.matrix.load.MatrixRequest;
import java.io.Closeable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;

/** Runs a command's job where its options say, and reports how it ends. */
final class JobLauncher implements Closeable {
  private final Invocation invocation;
  private final Venue venue;

  JobLauncher(Invocation invocation) throws IOException {
    this.invocation = invocation;
    this.venue = JobLaunch.venue(invocation);
  }

  /** The last operand, as a place that a result can be published at. */
  Output output() throws IOException {
    return JobLaunch.output(invocation);
  }

  /** Follows the job to its summary or, with {@code --detach}, says how to. */
  void run(MatrixRequest request) throws IOException {
    JobLaunch.run(invocation, venue, request);
  }

  /** Prints the plan for the workers that the job would have. */
  void dryRun(JobRequest request, BiFunction<WorkerShape, Integer, DryRun> planner)
      throws IOException {
    Venue.Capacity capacity = venue.capacityFor(request);
    DryRun plan = planner.apply(capacity.shape(), capacity.workers());
    Map<String, Object> json = new LinkedHashMap<>(Map.of("status", "planned"));
    json.putAll(plan.statistics());
    invocation.console().result(json, plan.lines());
  }

  @Override
  public void close() throws IOException {
    venue.close();
  }
}
