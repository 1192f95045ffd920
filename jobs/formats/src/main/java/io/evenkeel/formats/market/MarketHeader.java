package io.evenkeel.formats.market;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.formats.text.LineParser;
import io.evenkeel.formats.text.LineSyntax;
import io.evenkeel.formats.text.Preview;
import io.evenkeel.formats.text.TextSource;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The banner and the size line of a Matrix Market file.
 *
 * @param sparse whether it is in the coordinate format, or else an array
 * @param pattern whether its entries have no values, and stand for ones
 * @param entries the lines of data that it promises
 */
public record MarketHeader(
    @JsonProperty("sparse") boolean sparse,
    @JsonProperty("pattern") boolean pattern,
    @JsonProperty("symmetry") Symmetry symmetry,
    @JsonProperty("rows") long rows,
    @JsonProperty("columns") long columns,
    @JsonProperty("entries") long entries)
    implements LineSyntax {
  /** A merge reads all the sorted runs of a file at once. */
  public static final long MAX_ENTRIES = 4_000_000_000L;

  private static final Pattern BANNER = Pattern.compile("(?i)%{1,2}\\s*MatrixMarket\\b");
  private static final Set<String> REAL_FIELDS =
      Set.of("real", "float", "double", "integer", "unsigned-integer", "pattern");

  /** What stands above the diagonal, given what stands below it. */
  public enum Symmetry {
    @JsonProperty("GENERAL")
    GENERAL,
    @JsonProperty("SYMMETRIC")
    SYMMETRIC,
    @JsonProperty("SKEW")
    SKEW
  }

  static boolean isBanner(Preview.Line line) {
    return BANNER.matcher(line.text()).lookingAt();
  }

  /** Reads on from the banner to the size line. */
  static TextSource source(String name, Preview.Line banner, Preview rest) throws IOException {
    String kind = BANNER.matcher(banner.text()).replaceFirst("").strip();
    List<String> words = List.of(kind.toLowerCase(Locale.ROOT).split("\\s+"));
    if (words.contains("complex")) {
      throw rest.fault(
          banner,
          words.indexOf("complex") + 2,
          "the matrix is complex. Save its real and imaginary parts as two matrices.");
    }
    expect(words, 0, Set.of("matrix"), banner, rest);
    boolean sparse =
        expect(words, 1, Set.of("coordinate", "array"), banner, rest).equals("coordinate");
    boolean pattern = expect(words, 2, REAL_FIELDS, banner, rest).equals("pattern");
    Set<String> symmetries = Set.of("general", "symmetric", "skew-symmetric", "hermitian");
    Symmetry symmetry =
        switch (expect(words, 3, symmetries, banner, rest)) {
          case "general" -> Symmetry.GENERAL;
          case "skew-symmetric" -> Symmetry.SKEW;
          default -> Symmetry.SYMMETRIC;
        };
    if (pattern && !sparse) {
      throw rest.fault(banner, 4, "an array cannot be a pattern. Correct the banner.");
    }
    Preview.Line line = banner;
    while (line.text().startsWith("%")) {
      line =
          rest.next()
              .orElseThrow(
                  () ->
                      new BadInputException(
                          name + " ends before its size line. Copy or save it again."));
    }
    MarketHeader header = sized(sparse, pattern, symmetry, line, rest);
    return new TextSource(
        name,
        rest.withDataAt(line.file(), line.offset() + 1),
        header,
        Shape.of(header.rows, header.columns),
        true);
  }

  @Override
  public LineParser parser(BatchBuilder batch) {
    return new MarketParser(this, batch);
  }

  @Override
  public Source.Contents contents() {
    StoredArray.Order order =
        switch (symmetry) {
          case GENERAL -> StoredArray.Order.COLUMNS;
          case SYMMETRIC -> StoredArray.Order.SYMMETRIC;
          case SKEW -> StoredArray.Order.SKEW;
        };
    return new Source.Contents(sparse, order, sparse ? entries : 0, null, null, List.of());
  }

  @Override
  public OptionalLong declaredRecords() {
    return OptionalLong.of(entries);
  }

  private static MarketHeader sized(
      boolean sparse, boolean pattern, Symmetry symmetry, Preview.Line line, Preview rest) {
    if (!line.text().matches("\\d{1,18}(\\s+\\d{1,18}){" + (sparse ? 2 : 1) + "}")) {
      throw rest.fault(
          line,
          0,
          "%s should be the numbers of %s. Correct the line or the banner."
              .formatted(line.quoted(), sparse ? "rows, columns and entries" : "rows and columns"));
    }
    long[] sizes = Stream.of(line.text().split("\\s+")).mapToLong(Long::parseLong).toArray();
    long rows = sizes[0];
    long columns = sizes[1];
    if (symmetry != Symmetry.GENERAL && rows != columns) {
      throw rest.fault(
          line,
          0,
          "a matrix with a symmetry must be square, but this is %s. Correct the line or the banner."
              .formatted(Shape.of(rows, columns)));
    }
    if (sparse) {
      if (Math.max(rows, columns) > SparseMatrix.MAX_LENGTH || sizes[2] > MAX_ENTRIES) {
        throw rest.fault(
            line,
            0,
            "%s is past the limits of a sparse matrix: %s rows or columns, and %s entries."
                .formatted(
                    line.quoted(),
                    Quantities.number(SparseMatrix.MAX_LENGTH),
                    Quantities.number(MAX_ENTRIES)));
      }
      return new MarketHeader(true, pattern, symmetry, rows, columns, sizes[2]);
    }
    Shape.of(rows, columns).checkSize(rest.nameOf(line), ElementType.FLOAT64);
    long entries =
        switch (symmetry) {
          case GENERAL -> rows * columns;
          case SYMMETRIC -> rows * (rows + 1) / 2;
          case SKEW -> rows * (rows - 1) / 2;
        };
    return new MarketHeader(false, false, symmetry, rows, columns, entries);
  }

  private static String expect(
      List<String> words, int index, Set<String> allowed, Preview.Line banner, Preview preview) {
    String word = index < words.size() ? words.get(index) : "";
    if (!allowed.contains(word)) {
      throw preview.fault(
          banner,
          index + 2,
          "the banner should have %s here. Correct it."
              .formatted(String.join(" or ", new TreeSet<>(allowed))));
    }
    return word;
  }
}
