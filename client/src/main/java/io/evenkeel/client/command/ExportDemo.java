package io.evenkeel.client.command;

import io.evenkeel.client.cli.Console;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.job.ExportRunner;
import io.evenkeel.client.job.Venue;
import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.files.FileIo;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.transfer.export.ExportOptions;
import io.evenkeel.transfer.export.SourceFilter;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The demo's export: a file is brought to a temporary directory, and compared with its source. */
final class ExportDemo {
  private static final int CHUNK_BYTES = 1 << 20;

  private final Invocation invocation;
  private final Venue venue;

  ExportDemo(Invocation invocation, Venue venue) {
    this.invocation = invocation;
    this.venue = venue;
  }

  void run(URI source) throws IOException {
    Console console = invocation.console();
    console.say("\nExporting " + FileSystems.name(source) + ", a range from each worker in turn.");
    Path directory = Files.createTempDirectory("evenkeel-demo");
    try {
      Path copy = directory.resolve("copy");
      ExportOptions options =
          new ExportOptions(
              List.of(source),
              copy.toString(),
              ExportOptions.Existing.REFUSE,
              new SourceFilter(List.of(), false),
              /* merge= */ false,
              /* delete= */ false,
              OptionalLong.empty(),
              /* preserve= */ false,
              /* shared= */ false);
      try (ExportRunner export = new ExportRunner(options, invocation, Optional.empty(), null)) {
        export.run(venue).lines().forEach(console::say);
      }
      compare(source, copy);
      console.say(
          "\nThe copy is correct: read again in one stream, its source has the same bytes.");
    } finally {
      org.apache.hadoop.fs.FileUtil.fullyDelete(directory.toFile());
    }
  }

  private void compare(URI source, Path copy) throws IOException {
    try (InputStream expected =
            invocation.fileSystems().of(source).open(new org.apache.hadoop.fs.Path(source));
        InputStream found = FileIo.newInputStream(copy)) {
      byte[] chunk;
      do {
        chunk = expected.readNBytes(CHUNK_BYTES);
        if (!Arrays.equals(chunk, found.readNBytes(CHUNK_BYTES))) {
          throw new JobFailedException("The exported copy differs from its source.");
        }
      } while (chunk.length > 0);
    }
  }
}
