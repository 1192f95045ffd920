package io.evenkeel.matrix.convert;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.text.LineParser;
import io.evenkeel.formats.text.OutputFormat;
import io.evenkeel.formats.text.SortedRuns;
import io.evenkeel.matrix.work.FormatWork;
import io.evenkeel.matrix.work.Parsed;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Stores what one attempt parses. */
final class ParsedPart implements LineParser.Sink, Closeable {
  private final FileSystems fileSystems;
  private final FormatWork.Parse work;
  private final String attemptId;
  private final Printer numbers;
  private final RunSorter runs;
  private @Nullable Printer ids;
  private long idBytes;
  private int longestId;

  ParsedPart(FileSystems fileSystems, FormatWork.Parse work, String attemptId) throws IOException {
    this.fileSystems = fileSystems;
    this.work = work;
    this.attemptId = attemptId;
    this.numbers = printer(attemptId);
    this.runs = new RunSorter(numbers);
  }

  @Override
  public void value(double value) throws IOException {
    numbers.entry(value);
  }

  @Override
  public void entry(int row, int column, double value) throws IOException {
    runs.add(
        SortedRuns.key(work.transposed() ? column : row, work.transposed() ? row : column), value);
  }

  @Override
  public void id(byte[] id) throws IOException {
    if (ids == null) {
      ids = printer(FormatWork.Parse.idPart(attemptId));
    }
    ids.bytes(id, 0, id.length);
    ids.character('\n');
    longestId = Math.max(longestId, id.length);
  }

  /** Keeps the files, and returns the length of the one with the numbers. */
  long finish() throws IOException {
    runs.flush();
    idBytes = ids == null ? 0 : ids.finish();
    return numbers.finish();
  }

  Parsed report(long lines, LineParser parser, Parsed.@Nullable Fault fault) {
    return new Parsed(
        lines,
        parser.records(),
        parser.emptyRows(),
        idBytes,
        longestId,
        runs.entries(),
        runs.sampledRows(),
        fault);
  }

  @Override
  public void close() throws IOException {
    try (numbers) {
      if (ids != null) {
        ids.close();
      }
    }
  }

  private Printer printer(String name) throws IOException {
    return new Printer(fileSystems, work.directory(), name, OutputFormat.binary(work.type()));
  }
}
