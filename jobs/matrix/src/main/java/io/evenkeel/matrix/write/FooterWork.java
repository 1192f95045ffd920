package io.evenkeel.matrix.write;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.formats.io.PartWriter;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Base64;

/** Stores a format's footer as the last part, in one unit. */
record FooterWork(@JsonProperty("base64") String base64, @JsonProperty("directory") URI directory)
    implements Work {
  TaskResult run(RunningAttempt attempt, WorkerContext worker) throws IOException {
    attempt.enter(Phase.WRITING);
    attempt.seal();
    try (PartWriter part =
        new PartWriter(worker.fileSystems(), FileSystems.child(directory, attempt.id()))) {
      part.write(ByteBuffer.wrap(Base64.getDecoder().decode(base64)));
      return new TaskResult(0, part.finish());
    }
  }
}
