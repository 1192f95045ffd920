package io.evenkeel.matrix.load;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.formats.io.ByteStream;
import io.evenkeel.formats.io.Compression;
import io.evenkeel.formats.io.PartWriter;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.spi.Source;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.zip.ZipException;

/** Decompresses the file of a gzipped direct view, in one unit. */
record InflateWork(@JsonProperty("source") Source source, @JsonProperty("directory") URI directory)
    implements Work {
  @Override
  public Optional<String> describe(Range range) {
    return Optional.of("inflating " + source.shortName());
  }

  TaskResult run(RunningAttempt attempt, WorkerContext worker) throws IOException {
    attempt.enter(Phase.READING);
    attempt.seal();
    FileSystems fileSystems = worker.fileSystems();
    PinnedFile file = source.pinned().get(0);
    file.check(fileSystems);
    byte[] chunk = new byte[1 << 18];
    try (ByteStream stored = new ByteStream(fileSystems, file, 0);
        InputStream in = Compression.inflated(stored, source.name());
        PartWriter part = new PartWriter(fileSystems, FileSystems.child(directory, attempt.id()))) {
      for (int count; (count = inflate(in, chunk, fileSystems)) > 0; ) {
        part.write(ByteBuffer.wrap(chunk, 0, count));
        attempt.progress((double) stored.position() / (double) file.length());
      }
      file.check(fileSystems);
      long length = part.finish();
      source.directView().orElseThrow().array().checkLength(source.name(), source.shape(), length);
      return new TaskResult(file.length(), length);
    }
  }

  private int inflate(InputStream in, byte[] chunk, FileSystems fileSystems) throws IOException {
    try {
      return in.readNBytes(chunk, 0, chunk.length);
    } catch (ZipException e) {
      source.pinned().get(0).check(fileSystems);
      throw new BadInputException(source.name() + ": " + e.getMessage(), e);
    }
  }
}
