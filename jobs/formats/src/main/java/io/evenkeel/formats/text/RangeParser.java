package io.evenkeel.formats.text;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.spi.BatchSink;
import io.evenkeel.formats.spi.ReadFault;
import io.evenkeel.formats.spi.ReadResult;
import java.io.IOException;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Parses the records of one range of bytes.
 *
 * <p>A record may span lines, and a range cannot see whether it begins within one. So it starts at
 * its first line that is a whole record by itself, and the range before reads on until that line.
 * If that line turns out to lie within a record, the earlier range knows, and reports a fault.
 */
final class RangeParser {
  private static final long REPORT_BYTES = 1 << 20;

  private final BatchBuilder batch;
  private final LineParser parser;
  private final Range range;
  private final LongConsumer progress;
  private long bytesDone;

  /**
   * In the present file: the lines passed, those that begin in the range, and the record's first.
   */
  private long lines;

  private long ownLines;
  private long recordLine;

  /** {@code progress} takes the stored bytes that are done. */
  RangeParser(LineSyntax syntax, BatchSink sink, Range range, LongConsumer progress) {
    this.batch = new BatchBuilder(sink);
    this.parser = syntax.parser(batch);
    this.range = range;
    this.progress = progress;
  }

  ReadResult read(FileSystems fileSystems, List<TextFile> files, long totalBytes)
      throws IOException {
    for (TextFile file : files) {
      lines = 0;
      ownLines = 0;
      recordLine = 1;
      try (LineReader text = new LineReader(fileSystems, file, Math.max(0, range.from() - 1))) {
        parser.beginFile(file.name(), !file.divisible());
        parse(text, file.dataOffset());
      } catch (LineException e) {
        return result(bytesDone, e.at(file.name(), recordLine));
      }
      bytesDone += file.file().length();
    }
    batch.flush();
    return result(totalBytes, null);
  }

  private void parse(LineReader text, long dataOffset) throws IOException, LineException {
    boolean started = range.from() == 0;
    if (!started) {
      // The line that holds the byte before the range belongs to an earlier one.
      text.next();
    }
    for (long reportAt = range.from();
        started || text.nextOffset() < range.to();
        recordLine = lines + 1) {
      if (!text.next()) {
        parser.endFile();
        return;
      }
      if (!count(text.offset()) && text.beginsRecord(parser)) {
        return;
      }
      started = started || text.beginsRecord(parser);
      if (started && text.offset() >= dataOffset) {
        parseRecord(text);
      }
      if (text.offset() >= reportAt) {
        reportAt = text.offset() + REPORT_BYTES;
        progress.accept(Math.max(0, bytesDone + text.storedPosition() - range.from()));
      }
    }
  }

  private void parseRecord(LineReader text) throws IOException, LineException {
    text.feed(parser);
    boolean straddled = false;
    while (parser.isOpen()) {
      long offset = text.nextOffset();
      if (!text.extend()) {
        parser.endFile();
        return;
      }
      straddled |= !count(offset) && text.beginsRecord(parser);
      text.feed(parser);
    }
    if (straddled) {
      throw new LineException(
          0,
          "a quoted cell holds a line that looks like a row, so the file cannot be divided among"
              + " workers. Compress it with gzip, and one worker will read it all.");
    }
  }

  /** Counts a line, and tells whether it begins in the range. */
  private boolean count(long offset) {
    lines++;
    ownLines += offset < range.to() ? 1 : 0;
    return offset < range.to();
  }

  private ReadResult result(long bytes, @Nullable ReadFault fault) {
    return new ReadResult(
        bytes,
        ownLines,
        parser.records(),
        parser.emptyRows(),
        parser.droppedRows(),
        parser.warnings(),
        fault);
  }
}
