package io.evenkeel.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The first lines of a text source, from one part on to the next. */
final class Preview implements Closeable {
  /**
   * A line that is not blank.
   *
   * @param file its index among the parts
   */
  // Lines are never compared by their bytes.
  @SuppressWarnings("ArrayRecordComponent")
  record Line(byte[] bytes, int file, long number, long offset) {
    String text() {
      return new String(bytes, UTF_8).strip();
    }

    boolean isAt(Line other) {
      return file == other.file && offset == other.offset;
    }

    String quoted() {
      return LineException.quote(bytes, 0, bytes.length);
    }
  }

  private final FileSystems fileSystems;
  private final List<TextFile> files;
  private @Nullable Lines lines;
  private int file;
  private long number;

  Preview(FileSystems fileSystems, List<TextFile> files) {
    this.fileSystems = fileSystems;
    this.files = files;
  }

  Optional<Line> next() throws IOException {
    try {
      while (file < files.size()) {
        if (lines == null) {
          lines = new Lines(fileSystems, files.get(file), 0);
        }
        while (lines.next()) {
          Line line = new Line(lines.copy(), file, ++number, lines.offset());
          if (!line.text().isEmpty()) {
            return Optional.of(line);
          }
        }
        close();
        file++;
        number = 0;
      }
      return Optional.empty();
    } catch (LineException e) {
      throw new BadInputException(
          LineException.describe(files.get(file).name(), number + 1, e.column(), e.reason()), e);
    }
  }

  /** The files, with all that stands before this byte of this one marked as not data. */
  List<TextFile> withDataAt(int dataFile, long offset) {
    return IntStream.range(0, files.size())
        .mapToObj(
            i ->
                files.get(i).withDataAt(i < dataFile ? Long.MAX_VALUE : i == dataFile ? offset : 0))
        .toList();
  }

  String nameOf(Line line) {
    return files.get(line.file()).name();
  }

  BadInputException fault(Line line, int column, String reason) {
    return new BadInputException(
        LineException.describe(nameOf(line), line.number(), column, reason));
  }

  @Override
  public void close() throws IOException {
    if (lines != null) {
      lines.close();
      lines = null;
    }
  }
}
