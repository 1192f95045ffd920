package io.evenkeel.client.toy;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobType;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** A whole kind of job: it adds up the squares of the numbers below a limit. */
public final class ToyJobType implements JobType<ToyJobType.Request> {
  private static final TaskResult.Key<Long> SUM = new TaskResult.Key<>("sum", Long.class);

  /** What the user asks for. Each number takes at least {@code millisEach}. */
  public record Request(
      @JsonProperty("limit") long limit, @JsonProperty("millisEach") long millisEach)
      implements JobRequest {
    @Override
    public String describe() {
      return "squares below " + limit;
    }

    @Override
    public List<URI> paths() {
      return List.of();
    }
  }

  /** What a worker needs for any range of the numbers. */
  public record Squares(@JsonProperty("millisEach") long millisEach) implements Work {}

  @Override
  public String name() {
    return "toy";
  }

  @Override
  public Class<Request> requestClass() {
    return Request.class;
  }

  @Override
  public Job plan(Request request, JobContext context) {
    return new SumJob(request);
  }

  @Override
  public List<TaskType<?>> taskTypes() {
    return List.of(new TaskType<>("toy-squares", Squares.class, ToyJobType::run));
  }

  private static TaskResult run(Squares work, RunningAttempt attempt, WorkerContext worker) {
    Range range = attempt.seal();
    long sum = 0;
    for (long number = range.from(); number < range.to(); number++) {
      attempt.progress((double) (number - range.from()) / range.length());
      LockSupport.parkNanos(work.millisEach() * 1_000_000);
      sum += number * number;
    }
    return new TaskResult(0, 0).with(SUM, sum);
  }

  private static final class SumJob implements Job {
    private final Task task;
    private long sum;

    SumJob(Request request) {
      Stage stage =
          new Stage(
              "squares", "squares", new Squares(request.millisEach()), 0, 0.001, 1, 100, true);
      task = new Task(stage, new Range(0, request.limit()));
    }

    @Override
    public List<Task> firstTasks() {
      return List.of(task);
    }

    @Override
    public List<Task> onAccepted(AcceptedResult accepted) {
      sum += accepted.result().detail(SUM).orElseThrow();
      return List.of();
    }

    @Override
    public double totalUnitSeconds() {
      return task.size();
    }

    @Override
    public Map<String, Long> statistics() {
      return Map.of("sum", sum);
    }
  }
}
