package io.evenkeel.matrix.graph;

import com.fasterxml.jackson.databind.JsonNode;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobType;
import io.evenkeel.formats.commit.PendingOutput;
import java.io.IOException;
import java.net.URI;

/** A kind of job whose working files all lie in one directory beside its output. */
public interface MatrixJobType<R extends MatrixRequest> extends JobType<R> {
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
