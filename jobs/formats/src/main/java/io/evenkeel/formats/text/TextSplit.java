package io.evenkeel.formats.text;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.spi.BatchSink;
import io.evenkeel.formats.spi.InputSplit;
import io.evenkeel.formats.spi.ReadResult;
import java.io.IOException;
import java.util.List;
import java.util.function.DoubleConsumer;

/**
 * Lines of text. In one divisible file a unit is a byte, and stands for any line that begins there.
 * Other files are together one unit.
 */
public record TextSplit(
    @JsonProperty("grammar") LineSyntax syntax, @JsonProperty("files") List<TextFile> files)
    implements InputSplit {
  private static final double BYTE_SECONDS = 2.5e-9;
  private static final double INFLATED_BYTE_SECONDS = 5e-9;
  private static final double FILE_SECONDS = 0.002;

  @Override
  public long units() {
    return byBytes() ? files.get(0).file().length() : 1;
  }

  @Override
  public List<PinnedFile> pinned() {
    return files.stream().map(TextFile::file).toList();
  }

  @Override
  public double cpuSeconds() {
    return files.stream().mapToDouble(TextSplit::cpuSeconds).sum();
  }

  @Override
  public String describe(Range units) {
    String first = FileSystems.name(files.get(0).file().path());
    return byBytes()
        ? "bytes " + units.inWords() + " of " + first
        : first + (files.size() == 1 ? "" : " and " + (files.size() - 1) + " more");
  }

  @Override
  public ReadResult read(
      FileSystems fileSystems, Range units, BatchSink sink, DoubleConsumer progress)
      throws IOException {
    Range bytes = byBytes() ? units : new Range(0, Long.MAX_VALUE);
    long total = byBytes() ? units.length() : pinned().stream().mapToLong(PinnedFile::length).sum();
    return new RangeParser(
            syntax,
            sink,
            bytes,
            done -> progress.accept(Math.min(1, (double) done / (double) total)))
        .read(fileSystems, files, total);
  }

  private boolean byBytes() {
    return files.get(0).divisible();
  }

  private static double cpuSeconds(TextFile file) {
    boolean compressed = file.textBytes() > file.file().length();
    return (file.divisible() ? 0 : FILE_SECONDS)
        + (double) file.textBytes() * (BYTE_SECONDS + (compressed ? INFLATED_BYTE_SECONDS : 0));
  }
}
