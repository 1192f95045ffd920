package io.evenkeel.appmaster;

import io.evenkeel.appmaster.commit.DenseOutput;
import io.evenkeel.appmaster.commit.PartedOutput;
import io.evenkeel.appmaster.export.ExportJob;
import io.evenkeel.appmaster.generate.GenerateJob;
import io.evenkeel.appmaster.job.Job;
import io.evenkeel.appmaster.pipeline.Conversion;
import io.evenkeel.appmaster.pipeline.Multiplication;
import io.evenkeel.appmaster.run.RunJob;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.ConvertRequest;
import io.evenkeel.common.job.ExportRequest;
import io.evenkeel.common.job.GenerateRequest;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.MultiplyRequest;
import io.evenkeel.common.job.RunRequest;
import io.evenkeel.common.settings.WorkerShape;

/** Turns requests into jobs. */
public final class Planners {
  private final FileSystems fileSystems;

  public Planners(FileSystems fileSystems) {
    this.fileSystems = fileSystems;
  }

  /**
   * Does no I/O, and gives the same job for the same arguments. The place that the job writes to
   * depends only on its id and its output, so any plan of it can clean up.
   *
   * @param jobId unlike that of any other job, of any application, with the same output
   */
  public Job plan(String jobId, JobRequest request, WorkerShape shape, int workers) {
    if (request instanceof MultiplyRequest multiply) {
      return Multiplication.plan(
          multiply, shape, workers, new PartedOutput(fileSystems, jobId, multiply.output()));
    }
    if (request instanceof GenerateRequest generate) {
      return new GenerateJob(
          generate,
          workers,
          new DenseOutput(
              fileSystems, jobId, generate.output(), generate.type(), generate.resultShape()));
    }
    if (request instanceof ConvertRequest convert) {
      return Conversion.plan(
          convert, workers, new PartedOutput(fileSystems, jobId, convert.output()));
    }
    if (request instanceof RunRequest run) {
      return new RunJob(run, fileSystems);
    }
    if (request instanceof ExportRequest export) {
      return new ExportJob(export);
    }
    throw new IllegalArgumentException("No planner for " + request.describe());
  }
}
