package io.evenkeel.formats.word2vec;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.ColumnRoles;
import io.evenkeel.formats.spi.FileFormat;
import io.evenkeel.formats.spi.Input;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.formats.spi.TableOptions;
import io.evenkeel.formats.text.FieldScanner;
import io.evenkeel.formats.text.NumberScanner;
import io.evenkeel.formats.text.Preview;
import io.evenkeel.formats.text.TextFile;
import io.evenkeel.formats.text.TextSource;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The text of word2vec and fastText, whose first line is the shape, and of GloVe, which has no such
 * line. A file that could as well be a plain table is left to that format.
 */
public final class Word2VecFormat implements FileFormat {
  private static final String EXTENSION = ".vec";
  private static final Pattern SHAPE = Pattern.compile("(\\d{1,18}) +([1-9]\\d{0,6})");

  /** A line of fewer numbers is no sign of an embedding. */
  private static final int MIN_UNNAMED_WIDTH = 16;

  /** What a line holds: any field, and then so many that are numbers and so many that are not. */
  private record Row(boolean beginsWithNumber, int numbers, int others) {
    static Row of(Preview.Line line) {
      FieldScanner fields = new FieldScanner(new NumberScanner('.', false));
      fields.reset(line.bytes(), 0, line.bytes().length);
      boolean beginsWithNumber = fields.next() && fields.takeNumber();
      int all = 0;
      int numbers = 0;
      for (; fields.next(); all++) {
        numbers += fields.takeNumber() ? 1 : 0;
      }
      return new Row(beginsWithNumber, numbers, all - numbers);
    }

    boolean isWordAndNumbers() {
      return !beginsWithNumber && numbers > 0 && others == 0;
    }
  }

  @Override
  public Detection detection() {
    return Detection.FIRST_LINES;
  }

  @Override
  public List<String> extensions() {
    return List.of(EXTENSION);
  }

  @Override
  public Map<String, Class<?>> descriptors() {
    return TextSource.descriptors("words", WordVectors.class);
  }

  @Override
  public Optional<Source> probe(Input input) throws IOException {
    TableOptions options = input.options();
    if (options.skippedLines() > 0 || options.header().orElse(false)) {
      return Optional.empty();
    }
    try (Preview preview = new Preview(input)) {
      Preview.Line first = preview.first();
      Matcher shape = SHAPE.matcher(first.text());
      return shape.matches()
          ? word2vec(
              input,
              preview,
              first,
              Shape.of(Long.parseLong(shape.group(1)), Long.parseLong(shape.group(2))))
          : glove(input, preview, first);
    }
  }

  private static Optional<Source> word2vec(
      Input input, Preview preview, Preview.Line first, Shape shape) throws IOException {
    Optional<Preview.Line> second = preview.next();
    if (second.isEmpty()) {
      return Optional.empty();
    }
    Row row = Row.of(second.get());
    if (row.others > 0 && input.hasExtension(".bin")) {
      throw new BadInputException(
          input.name()
              + " is word2vec's binary format. Save it as text: in gensim,"
              + " save_word2vec_format(FILE, binary=False).");
    }
    // Two columns of numbers are a table.
    if (row.numbers != shape.columns() || (row.numbers == 1 && row.beginsWithNumber)) {
      return Optional.empty();
    }
    shape.checkSize(input.name(), ElementType.FLOAT64);
    input
        .notices()
        .say("%s is word2vec text, and its first line is its shape.".formatted(input.name()));
    WordVectors syntax = new WordVectors(row.numbers, wordsAreIds(input), shape.rows());
    return Optional.of(
        new TextSource(
            input.name(),
            preview.withDataAt(first.file(), first.offset() + 1),
            syntax,
            shape,
            true));
  }

  /**
   * With {@code --id-column}, the table's format reads such lines too, and honours their quotes.
   */
  private static Optional<Source> glove(Input input, Preview preview, Preview.Line first)
      throws IOException {
    Row row = Row.of(first);
    boolean named =
        input.hasExtension(EXTENSION)
            || FileSystems.name(input.firstPart().path())
                .toLowerCase(Locale.ROOT)
                .contains("glove");
    String text = first.text();
    TableOptions.Columns columns = input.options().columns();
    boolean fractions = text.chars().filter(c -> c == '.').count() > row.numbers / 2;
    boolean likely =
        fractions
            && row.numbers >= MIN_UNNAMED_WIDTH
            && !text.matches("(?s)[\"#%].*|.*\t.*")
            && columns.equals(TableOptions.Columns.NONE);
    boolean header = columns.ids().stream().anyMatch(text.split("\\s", 2)[0]::equalsIgnoreCase);
    if (!row.isWordAndNumbers() || header || text.matches("(?s).+[,;|].*") || !(named || likely)) {
      return Optional.empty();
    }
    if (!named || !fractions) {
      input
          .notices()
          .warn(
              input.name()
                  + " is read as GloVe text: a word and its vector on every line. If the first line"
                  + " is a header, add --header.");
    }
    List<TextFile> files = preview.withDataAt(0, 0);
    long rows =
        Math.max(
            1, files.stream().mapToLong(TextFile::textBytes).sum() / (first.bytes().length + 1));
    WordVectors syntax = new WordVectors(row.numbers, wordsAreIds(input), null);
    return Optional.of(
        new TextSource(input.name(), files, syntax, Shape.of(rows, row.numbers), false));
  }

  private static boolean wordsAreIds(Input input) {
    ColumnRoles roles =
        ColumnRoles.resolve(
            input.name(), List.of(WordVectors.WORD), input.options(), input.notices());
    if (roles.data().filter(data -> !data.isEmpty()).isPresent()) {
      throw new BadInputException(
          input.name()
              + " holds word vectors, whose words cannot be data. Take them out of --columns.");
    }
    return roles.dropped().isEmpty();
  }
}
