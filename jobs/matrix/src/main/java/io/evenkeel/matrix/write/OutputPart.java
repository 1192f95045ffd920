package io.evenkeel.matrix.write;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.spi.BatchSink;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.formats.spi.PartOutput;
import java.io.IOException;
import java.net.URI;

/** Writes one attempt's part of an output, through the format's writer. */
final class OutputPart {
  /** What the writer said of its part, for the footer. Most formats say nothing. */
  private static final TaskResult.Key<String> METADATA =
      new TaskResult.Key<>("partMetadata", String.class);

  /** Gives a part's batches to a sink, and returns how many bytes it read for them. */
  interface Producer {
    long produce(BatchSink sink) throws IOException;
  }

  private OutputPart() {}

  static TaskResult write(
      FileSystems fileSystems,
      URI path,
      OutputFormat format,
      Encoder.PartSpec part,
      Producer producer)
      throws IOException {
    try (PartOutput out = new PartOutput(fileSystems, path, format.type(), format.gzipped())) {
      Encoder.Writer writer = format.encoder().open(part, out);
      long bytesRead = producer.produce(writer);
      String metadata = writer.finish();
      TaskResult result = new TaskResult(bytesRead, out.finish());
      return metadata.isEmpty() ? result : result.with(METADATA, metadata);
    }
  }

  static Encoder.WrittenPart written(AcceptedResult part) {
    return new Encoder.WrittenPart(
        part.result().bytesWritten(), part.result().detail(METADATA).orElse(""));
  }
}
