package io.evenkeel.formats.libsvm;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.matrix.IdColumnSpec;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.spi.ColumnRoles;
import io.evenkeel.formats.spi.FileFormat;
import io.evenkeel.formats.spi.Input;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.formats.spi.TableOptions;
import io.evenkeel.formats.text.LineParser;
import io.evenkeel.formats.text.LineSyntax;
import io.evenkeel.formats.text.Preview;
import io.evenkeel.formats.text.TextFile;
import io.evenkeel.formats.text.TextSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A sparse row a line: a label, which is not data, and pairs such as {@code 7:0.5}. */
public final class LibsvmFormat implements FileFormat {
  private static final int SAMPLE_LINES = 200;
  private static final int SAMPLE_BYTES = 1 << 16;
  private static final Pattern SPACES = Pattern.compile("[ \\t]+");
  private static final Pattern PAIR = Pattern.compile("(qid|0|[1-9]\\d*):[^:,;|]+");

  @Override
  public Detection detection() {
    return Detection.FIRST_LINES;
  }

  @Override
  public List<String> extensions() {
    return List.of(".libsvm", ".svm");
  }

  @Override
  public Map<String, Class<?>> descriptors() {
    return TextSource.descriptors("libsvm", LibsvmSyntax.class);
  }

  @Override
  public Optional<Source> probe(Input input) throws IOException {
    try (Preview preview = new Preview(input)) {
      List<String> sample = sample(preview);
      List<String[]> rows =
          sample.stream()
              .map(line -> line.replaceFirst("(?s)#.*", ""))
              .filter(line -> !line.isEmpty())
              .map(SPACES::split)
              .toList();
      if (extensions().stream().noneMatch(input::hasExtension)
          && !looksLikeIt(rows, input.options())) {
        return Optional.empty();
      }
      List<TextFile> files = preview.withDataAt(0, 0);
      double scale =
          (double) files.stream().mapToLong(TextFile::textBytes).sum()
              / sample.stream().mapToLong(line -> line.length() + 1).sum();
      LongSummaryStatistics indices =
          rows.stream()
              .flatMap(Stream::of)
              .filter(field -> field.matches("\\d{1,9}:.*"))
              .mapToLong(field -> Long.parseLong(field.substring(0, field.indexOf(':'))))
              .summaryStatistics();
      boolean fromZero = indices.getMin() == 0 || declares(sample, "zero");
      ColumnRoles roles =
          ColumnRoles.resolve(input.name(), List.of("label"), input.options(), input.notices());
      if (roles.data().filter(data -> !data.isEmpty()).isPresent()) {
        throw new BadInputException(
            input.name() + " is LIBSVM, whose label cannot be data. Take it out of --columns.");
      }
      announce(input, roles.id().isPresent(), fromZero || declares(sample, "one"));
      LibsvmSyntax syntax =
          new LibsvmSyntax(
              roles.id().isPresent(), fromZero, (long) (scale * (double) indices.getCount()));
      long height = Math.min(SparseMatrix.MAX_LENGTH, Math.round(scale * rows.size()));
      long width = Math.max(0, indices.getMax()) + (fromZero ? 1 : 0);
      return Optional.of(
          new TextSource(input.name(), files, syntax, Shape.of(height, width), false));
    }
  }

  private static List<String> sample(Preview preview) throws IOException {
    List<String> lines = new ArrayList<>();
    Optional<Preview.Line> line = Optional.of(preview.first());
    for (int bytes = 0; line.isPresent(); ) {
      lines.add(line.get().text());
      bytes += line.get().bytes().length;
      line =
          lines.size() < SAMPLE_LINES && bytes < SAMPLE_BYTES ? preview.next() : Optional.empty();
    }
    return lines;
  }

  /** The first row with more than a label decides. A table may have a time of day as column 2. */
  private static boolean looksLikeIt(List<String[]> rows, TableOptions options) {
    String[] first = rows.stream().filter(row -> row.length > 1).findFirst().orElse(new String[0]);
    long pairs = Stream.of(first).filter(PAIR.asMatchPredicate()).count();
    TableOptions.Columns columns = options.columns();
    boolean mayBeTable = columns.ids().contains("2") || columns.dropped().contains("2");
    return !mayBeTable && (pairs > 1 || (first.length == 2 && PAIR.matcher(first[1]).matches()));
  }

  /** scikit-learn says so, if it is asked for a comment. */
  private static boolean declares(List<String> sample, String base) {
    return sample.contains("# Column indices are " + base + "-based");
  }

  private static void announce(Input input, boolean labelsAreIds, boolean baseIsKnown) {
    if (!labelsAreIds) {
      input
          .notices()
          .say(
              input.name()
                  + " is LIBSVM, and its labels are not data. --id-column label keeps them.");
    }
    if (!baseIsKnown) {
      input
          .notices()
          .warn(
              input.name()
                  + " is LIBSVM, and its indices are taken to count from 1 unless one is 0. If they"
                  + " count from 0, add 0:0 after a label.");
    }
  }

  /**
   * How one input's lines are read.
   *
   * @param fromZero whether its indices are known to count from 0, though none may be 0
   * @param entries an estimate
   */
  record LibsvmSyntax(
      @JsonProperty("labelsAreIds") boolean labelsAreIds,
      @JsonProperty("fromZero") boolean fromZero,
      @JsonProperty("entries") long entries)
      implements LineSyntax {
    @Override
    public Source.Contents contents() {
      return Source.Contents.sparse(labelsAreIds ? IdColumnSpec.ofText("label") : null, entries);
    }

    @Override
    public boolean columnsAreKnown() {
      return false;
    }

    @Override
    public int firstColumn(int minIndex) {
      return fromZero ? 0 : Math.min(1, minIndex);
    }

    @Override
    public LineParser parser(BatchBuilder batch) {
      return new LibsvmParser(labelsAreIds, batch);
    }
  }
}
