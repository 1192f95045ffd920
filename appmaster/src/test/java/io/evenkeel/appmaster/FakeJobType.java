package io.evenkeel.appmaster;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobType;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.common.job.Work;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** A kind of job for the master's tests: one stage, whose tasks do nothing. */
public final class FakeJobType implements JobType<FakeJobType.Request> {
  public record Request(@JsonProperty("units") long units) implements JobRequest {
    @Override
    public String describe() {
      return "fake " + units;
    }

    @Override
    public List<URI> paths() {
      return List.of();
    }
  }

  /** A work whose JSON is as large as its list. */
  public record ListWork(@JsonProperty("parts") List<String> parts) implements Work {}

  @Override
  public String name() {
    return "fake";
  }

  @Override
  public Class<Request> requestClass() {
    return Request.class;
  }

  @Override
  public Job plan(Request request, JobContext context) {
    Stage stage = new Stage("fake", "fake", new ListWork(List.of()), 0, 1, 1, 1, true);
    String planner = Thread.currentThread().getName();
    Task all = new Task(stage, new Range(0, request.units()));
    return new Job() {
      @Override
      public List<Task> firstTasks() {
        return List.of(all);
      }

      @Override
      public List<Task> onAccepted(AcceptedResult accepted) {
        return List.of();
      }

      @Override
      public boolean plansFromResults() {
        return true;
      }

      @Override
      public double totalUnitSeconds() {
        return (double) request.units();
      }

      @Override
      public Map<String, Long> statistics() {
        return Map.of("planned by " + planner, 1L);
      }
    };
  }

  @Override
  public List<TaskType<?>> taskTypes() {
    return List.of(
        new TaskType<>("fake", ListWork.class, (work, attempt, worker) -> new TaskResult(0, 0)));
  }
}
