package io.evenkeel.appmaster.export;

import io.evenkeel.common.job.ExportRequest;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobType;
import io.evenkeel.common.job.TaskType;
import java.util.List;

/** {@code export}. Its client asks workers for ranges itself, so it has no task types. */
public final class ExportJobType implements JobType<ExportRequest> {

  @Override
  public String name() {
    return "export";
  }

  @Override
  public Class<ExportRequest> requestClass() {
    return ExportRequest.class;
  }

  @Override
  public Job plan(ExportRequest request, JobContext context) {
    return new ExportJob(request);
  }

  @Override
  public List<TaskType<?>> taskTypes() {
    return List.of();
  }
}
