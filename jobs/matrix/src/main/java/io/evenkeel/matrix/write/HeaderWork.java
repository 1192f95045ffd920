package io.evenkeel.matrix.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.formats.matrix.IdReader;
import io.evenkeel.formats.matrix.RowIds;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.util.ArrayList;
import java.util.List;

/** Reads the ids of a matrix's columns, for the master to make a header of. It has one unit. */
record HeaderWork(@JsonProperty("ids") RowIds ids) implements Work {
  /** The ids as text, or none if one of them is not UTF-8. */
  record Names(@JsonProperty("names") List<String> names) {
    static final TaskResult.Key<Names> KEY = new TaskResult.Key<>("header", Names.class);
  }

  TaskResult run(RunningAttempt attempt, WorkerContext worker) throws IOException {
    attempt.enter(Phase.READING);
    attempt.seal();
    return new TaskResult(ids.bytes(), 0).with(Names.KEY, new Names(read(worker.fileSystems())));
  }

  private List<String> read(FileSystems fileSystems) throws IOException {
    CharsetDecoder strict = UTF_8.newDecoder();
    List<String> names = new ArrayList<>();
    try (IdReader in = new IdReader(fileSystems, ids, 0)) {
      while (names.size() < ids.count()) {
        names.add(strict.decode(ByteBuffer.wrap(ids.type().text(in.next()))).toString());
      }
      return names;
    } catch (CharacterCodingException e) {
      return List.of();
    }
  }
}
