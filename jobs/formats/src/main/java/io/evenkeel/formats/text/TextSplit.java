package io.evenkeel.formats.text;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.spi.BatchBuilder;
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
  private static final long REPORT_BYTES = 1 << 20;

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
    BatchBuilder batch = new BatchBuilder(sink);
    LineParser parser = syntax.parser(batch);
    boolean midFile = byBytes() && units.from() > 0;
    long from = midFile ? units.from() - 1 : 0;
    long to = byBytes() ? units.to() : Long.MAX_VALUE;
    long total = byBytes() ? units.length() : pinned().stream().mapToLong(PinnedFile::length).sum();
    long done = 0;
    long lines = 0;
    for (TextFile file : files) {
      lines = 0;
      try (LineReader text = new LineReader(fileSystems, file, from)) {
        if (midFile) {
          // The line that holds the byte before the range belongs to an earlier one.
          text.next();
        }
        for (long reportAt = from; text.nextOffset() < to && text.next(); lines++) {
          if (text.offset() >= file.dataOffset()) {
            text.feed(parser);
          }
          if (text.offset() >= reportAt) {
            reportAt = text.offset() + REPORT_BYTES;
            progress.accept(
                Math.min(1, (double) (done + text.storedPosition() - from) / (double) total));
          }
        }
      } catch (LineException e) {
        return new ReadResult(
            done, lines, parser.records(), parser.emptyRows(), e.at(file.name(), lines + 1));
      }
      done += file.file().length();
    }
    batch.flush();
    return new ReadResult(total, lines, parser.records(), parser.emptyRows(), null);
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
