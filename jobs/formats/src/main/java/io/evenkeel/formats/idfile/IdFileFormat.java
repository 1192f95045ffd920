package io.evenkeel.formats.idfile;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.matrix.IdColumnSpec;
import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.spi.FileFormat;
import io.evenkeel.formats.spi.Input;
import io.evenkeel.formats.spi.Notices;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.formats.spi.TableOptions;
import io.evenkeel.formats.text.LineException;
import io.evenkeel.formats.text.LineParser;
import io.evenkeel.formats.text.LineSyntax;
import io.evenkeel.formats.text.Preview;
import io.evenkeel.formats.text.TextSource;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * {@code --id-file}. Any text would pass for such a file, so none is recognised by its contents.
 */
public final class IdFileFormat implements FileFormat {
  /**
   * Gives the files, in order, to the inputs that have no ids. One file serves an input that is
   * named twice.
   *
   * @throws BadInputException if there are more files than such inputs
   */
  public static List<Source> attach(
      FileSystems fileSystems, List<Source> inputs, List<URI> files, Notices notices)
      throws IOException {
    long lacking = inputs.stream().filter(input -> !input.hasIds()).count();
    if (files.size() > lacking) {
      throw new BadInputException(
          "--id-file is given %s, for %s without ids. Give it at most once for each."
              .formatted(
                  Quantities.count(files.size(), "time"), Quantities.count(lacking, "input")));
    }
    Iterator<URI> unused = files.iterator();
    Map<Source, Source> identified = new HashMap<>();
    List<Source> all = new ArrayList<>();
    for (Source input : inputs) {
      if (!input.hasIds() && unused.hasNext()) {
        identified.put(
            input,
            identify(input, new Input(fileSystems, unused.next(), TableOptions.NONE, notices)));
      }
      Source source = identified.getOrDefault(input, input);
      if (!source.hasIds() && !files.isEmpty()) {
        notices.say(
            "%s has no ids, because --id-file was given only for the input before it."
                .formatted(input.name()));
      }
      all.add(source);
    }
    return all;
  }

  @Override
  public List<String> extensions() {
    return List.of();
  }

  @Override
  public Map<String, Class<?>> descriptors() {
    return Map.of("identified", IdentifiedSource.class, "idLines", IdLines.class);
  }

  @Override
  public Optional<Source> probe(Input input) {
    return Optional.empty();
  }

  private static Source identify(Source matrix, Input file) throws IOException {
    try (Preview preview = new Preview(file)) {
      preview.first();
      return new IdentifiedSource(
          matrix,
          new TextSource(
              file.name(),
              preview.withDataAt(0, 0),
              new IdLines(),
              Shape.of(matrix.shape().rows(), 0),
              false));
    }
  }

  /**
   * Each line that is not empty is an id, byte for byte: nothing is a header, a quote or a comment.
   */
  record IdLines() implements LineSyntax {
    @Override
    public Source.Contents contents() {
      return Source.Contents.dense(IdColumnSpec.ofText(""), List.of());
    }

    @Override
    public LineParser parser(BatchBuilder batch) {
      return new LineParser() {
        private long ids;
        private boolean padded;

        @Override
        public void parse(byte[] bytes, int from, int to, long offset)
            throws IOException, LineException {
          if (to - from > IdType.MAX_BYTES) {
            throw new LineException(
                0,
                "an id may have at most %s. Shorten it."
                    .formatted(Quantities.count(IdType.MAX_BYTES, "byte")));
          }
          if (to > from) {
            batch.id(Arrays.copyOfRange(bytes, from, to));
            ids++;
            padded |= isBlank(bytes[from]) || isBlank(bytes[to - 1]);
          }
        }

        @Override
        public long records() {
          return ids;
        }

        @Override
        public List<String> warnings() {
          return padded
              ? List.of(
                  "An id in --id-file begins or ends with a space or a tab, which is kept as part"
                      + " of it. If that is not meant, trim the lines.")
              : List.of();
        }
      };
    }

    private static boolean isBlank(byte character) {
      return character == ' ' || character == '\t';
    }
  }
}
