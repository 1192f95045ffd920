package io.evenkeel.matrix.convert;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.formats.text.LineException;
import io.evenkeel.formats.text.LineParser;
import io.evenkeel.formats.text.Lines;
import io.evenkeel.formats.text.TextFile;
import io.evenkeel.matrix.work.FormatWork;
import io.evenkeel.matrix.work.Parsed;
import java.io.IOException;
import java.util.Iterator;

/** Parses a range of one text file, or some whole ones. */
final class ParseRunner {
  private static final long REPORT_BYTES = 1 << 20;

  private final FileSystems fileSystems;
  private final FormatWork.Parse work;
  private final RunningAttempt attempt;
  private final Range range;
  private final long bytesToRead;
  private long bytesRead;
  private long lines;

  ParseRunner(FileSystems fileSystems, FormatWork.Parse work, RunningAttempt attempt) {
    this.fileSystems = fileSystems;
    this.work = work;
    this.attempt = attempt;
    this.range = attempt.seal();
    this.bytesToRead =
        work.byBytes()
            ? range.length()
            : work.files().stream().mapToLong(file -> file.file().length()).sum();
  }

  TaskResult run() throws IOException {
    try (ParsedPart part = new ParsedPart(fileSystems, work, attempt.id())) {
      LineParser parser = work.grammar().parser(part);
      Parsed.Fault fault = null;
      for (Iterator<TextFile> files = work.files().iterator(); fault == null && files.hasNext(); ) {
        TextFile file = files.next();
        file.file().check(fileSystems);
        try {
          parse(file, parser);
        } catch (LineException e) {
          fault = new Parsed.Fault(file.name(), lines + 1, e.column(), e.reason());
        }
        file.file().check(fileSystems);
      }
      long written = part.finish();
      return new TaskResult(bytesRead, written).with(Parsed.KEY, part.report(lines, parser, fault));
    }
  }

  private void parse(TextFile file, LineParser parser) throws IOException, LineException {
    lines = 0;
    boolean midFile = work.byBytes() && range.from() > 0;
    long from = midFile ? range.from() - 1 : 0;
    long to = work.byBytes() ? range.to() : Long.MAX_VALUE;
    try (Lines text = new Lines(fileSystems, file, from)) {
      if (midFile) {
        // The line that holds the byte before the range belongs to an earlier one.
        text.next();
      }
      long reportAt = from;
      for (; text.nextOffset() < to && text.next(); lines++) {
        if (text.offset() >= file.dataOffset()) {
          text.feed(parser);
        }
        if (text.offset() >= reportAt) {
          reportAt = text.offset() + REPORT_BYTES;
          long read = bytesRead + text.storedPosition() - from;
          attempt.progress(Math.min(1, (double) read / (double) bytesToRead));
        }
      }
    }
    bytesRead += work.byBytes() ? range.length() : file.file().length();
  }
}
