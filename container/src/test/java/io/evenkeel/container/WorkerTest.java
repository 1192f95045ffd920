package io.evenkeel.container;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobType;
import io.evenkeel.common.job.KernelInfo;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.TaskType;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.common.protocol.AttemptOrder;
import io.evenkeel.common.protocol.NodeLoad;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.protocol.WorkerOrders;
import io.evenkeel.common.protocol.WorkerReport;
import io.evenkeel.common.settings.WorkerShape;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkerTest {
  /** Its one kind of task throws an error that is not an exception. */
  public static final class OverflowingJobType implements JobType<JobRequest> {
    record OverflowingWork() implements Work {}

    @Override
    public String name() {
      return "overflowing";
    }

    @Override
    public Class<JobRequest> requestClass() {
      return JobRequest.class;
    }

    @Override
    public Job plan(JobRequest request, JobContext context) {
      throw new UnsupportedOperationException("A worker plans nothing");
    }

    @Override
    public List<TaskType<?>> taskTypes() {
      return List.of(
          new TaskType<>(
              name(),
              OverflowingWork.class,
              (work, attempt, worker) -> {
                throw new StackOverflowError();
              }));
    }
  }

  /** Inside a client, no process would die with the thread, and the job would wait for ever. */
  @Test
  void anErrorInARunnerFailsItsAttemptAndTheNextOneRuns(@TempDir Path directory) throws Exception {
    var context =
        new WorkerContext(
            new FileSystems(new Configuration(false)),
            new WorkerShape(1, 1L << 30),
            directory,
            directory);
    CompletableFuture<WorkerReport> allEnded = new CompletableFuture<>();
    Consumer<WorkerReport> master =
        report -> {
          if (report.attempts().stream().filter(held -> held.state().hasEnded()).count() == 2) {
            allEnded.complete(report);
          }
        };
    var identity = new WorkerIdentity("w", "host", null, null);

    try (Worker worker = new Worker(identity, context, KernelInfo.NONE, NodeLoad::idle, master)) {
      worker.start();
      worker.deliver(new WorkerOrders(1, List.of(order("first"), order("second")), List.of()));

      assertThat(allEnded.get(10, TimeUnit.SECONDS).attempts())
          .extracting(attempt -> attempt.failure().message())
          .containsOnly("java.lang.StackOverflowError");
    }
  }

  private static AttemptOrder order(String id) {
    Work work = new OverflowingJobType.OverflowingWork();
    return new AttemptOrder(id, "job", "stage", work, new Range(0, 1), false, 1);
  }
}
