package io.evenkeel.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.io.Compression;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.spi.FileFormats;
import io.evenkeel.formats.spi.Input;
import io.evenkeel.formats.spi.ReadFault;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The first lines of a text source, from one part on to the next. */
public final class Preview implements Closeable {
  /**
   * A line that is not blank.
   *
   * @param file its index among the parts
   */
  // Lines are never compared by their bytes.
  @SuppressWarnings("ArrayRecordComponent")
  public record Line(byte[] bytes, int file, long number, long offset) {
    public String text() {
      return new String(bytes, UTF_8).strip();
    }

    public boolean contains(char ascii) {
      for (byte next : bytes) {
        if (next == ascii) {
          return true;
        }
      }
      return false;
    }

    public boolean isAt(Line other) {
      return file == other.file && offset == other.offset;
    }

    public String quoted() {
      return LineException.quote(bytes, 0, bytes.length);
    }
  }

  /** A smaller part is not worth dividing, and so not worth opening until it is parsed. */
  private static final long MIN_DIVISIBLE_BYTES = 8 << 20;

  /** Hive divides cells by Ctrl-A, a list by Ctrl-B and a map's entry by Ctrl-C. */
  private static final int LAST_HIVE_SEPARATOR = 3;

  /** What people mistake for a table, by how it begins. */
  private static final Map<String, String> OTHER_FORMATS =
      Map.of(
          "\4\"M\30", "in the framing of the lz4 command, which is not Hadoop's",
          "\u0082SNAPPY", "in the framing of snappy-java, which is not Hadoop's",
          "\u00fd7zXZ", "compressed with xz");

  private final String name;
  private final FileSystems fileSystems;
  private final List<TextFile> files;
  private @Nullable LineReader lines;
  private int file;
  private long number;
  private @Nullable Line firstOfPart;

  /**
   * Stands before an input's first line.
   *
   * @throws BadInputException if the input is plainly no text
   */
  public Preview(Input input) {
    for (Map.Entry<String, String> other : OTHER_FORMATS.entrySet()) {
      if (input.startsWith(other.getKey())) {
        throw FileFormats.unreadable(
            FileSystems.display(input.firstPart().path()), other.getValue());
      }
    }
    this.name = input.name();
    this.fileSystems = input.fileSystems();
    this.files =
        input.parts().stream()
            .map(part -> new TextFile(part, FileSystems.display(part.path()), false, 0))
            .toList();
  }

  /** The first line, which must be there. */
  public Line first() throws IOException {
    return next()
        .orElseThrow(() -> new BadInputException(name + " is empty. Save the matrix again."));
  }

  public Optional<Line> next() throws IOException {
    try {
      while (file < files.size()) {
        if (lines == null) {
          lines = new LineReader(fileSystems, files.get(file), 0);
        }
        while (lines.next()) {
          Line line = new Line(lines.copy(), file, ++number, lines.offset());
          if (!line.text().isEmpty()) {
            checkText(line);
            return Optional.of(line);
          }
        }
        close();
        file++;
        number = 0;
      }
      return Optional.empty();
    } catch (LineException e) {
      throw new BadInputException(e.at(files.get(file).name(), number + 1).describe(), e);
    }
  }

  /** The files, with all that stands before this byte of this one marked as not data. */
  public List<TextFile> withDataAt(int dataFile, long offset) throws IOException {
    List<TextFile> marked = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      PinnedFile part = files.get(i).file();
      boolean divisible =
          (files.size() == 1 || part.length() >= MIN_DIVISIBLE_BYTES)
              && Compression.isPlain(fileSystems, part);
      long dataOffset = i < dataFile ? Long.MAX_VALUE : i == dataFile ? offset : 0;
      marked.add(new TextFile(part, files.get(i).name(), divisible, dataOffset));
    }
    return marked;
  }

  public String nameOf(Line line) {
    return files.get(line.file()).name();
  }

  public BadInputException fault(Line line, int column, String reason) {
    return new BadInputException(
        new ReadFault(nameOf(line), line.number(), column, reason).describe());
  }

  @Override
  public void close() throws IOException {
    if (lines != null) {
      lines.close();
      lines = null;
    }
  }

  /** Each part is judged by its first line, or a binary one could pass for a title. */
  private void checkText(Line line) {
    Line earlier = firstOfPart;
    if (earlier != null && earlier.file() == line.file()) {
      return;
    }
    firstOfPart = line;
    if (line.text().chars().noneMatch(c -> c == 0 || (c > LAST_HIVE_SEPARATOR && c < '\t'))) {
      return;
    }
    throw earlier == null
        ? FileFormats.unreadable(nameOf(line), "neither text nor in a known binary format")
        : new BadInputException(
            "%s is text, but %s is not. An input's parts must have one format: give a glob of those that you mean."
                .formatted(nameOf(earlier), nameOf(line)));
  }
}
