package io.evenkeel.matrix.graph;

import com.fasterxml.jackson.databind.JsonNode;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobType;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.commit.PendingOutput;
import java.io.IOException;
import java.net.URI;

/**
 * A kind of job that is a graph of operators. Its working files lie in one directory beside its
 * output.
 */
public interface MatrixJobType<R extends MatrixRequest> extends JobType<R> {
  /** The last operator, through whose inputs all the others are reached. */
  Operator<ResultFile> graph(R request);

  /**
   * The plan for inputs as they are expected to be.
   *
   * @throws BadInputException if the job could not run
   */
  static <R extends MatrixRequest> DryRun dryRun(R request, WorkerShape shape, int workers) {
    Operator<ResultFile> root = ((MatrixJobType<R>) JobTypes.of(request)).graph(request);
    return new OperatorGraph<>(root, request.output().path(), shape, workers).dryRun();
  }

  @Override
  default Job plan(R request, JobContext context) {
    return new GraphJob(
        graph(request), request.inputs(), request.output(), request.minResultBytes(), context);
  }

  @Override
  default void cleanUp(R request, JobContext context) throws IOException {
    new PendingOutput(context.fileSystems(), context.jobId(), request.output()).cleanUp();
  }

  @Override
  default void cleanUpOtherRelease(String jobId, JsonNode request, FileSystems fileSystems)
      throws IOException {
    JsonNode path = request.at("/output/path");
    if (path.isTextual()) {
      new PendingOutput(fileSystems, jobId, new OutputSpec(URI.create(path.asText()), false))
          .cleanUp();
    }
  }
}
