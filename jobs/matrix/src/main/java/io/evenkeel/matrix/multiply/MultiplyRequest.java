package io.evenkeel.matrix.multiply;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobStaging;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.FileFormats;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.graph.MatrixRequest;
import io.evenkeel.matrix.write.DenseColumns;
import io.evenkeel.matrix.write.OutputNames;
import io.evenkeel.matrix.write.Writing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The product of two matrices. As in NumPy, a vector is a row on the left and a column on the
 * right, and transposing it changes nothing.
 *
 * @param type the precision of the arithmetic and of the result
 * @param cosine whether the left factor's rows and the right one's columns are scaled to length 1
 * @param selection the entries that the user wants, if not all
 */
public record MultiplyRequest(
    @JsonProperty("a") Source a,
    @JsonProperty("b") Source b,
    @JsonProperty("transposeA") boolean transposeA,
    @JsonProperty("transposeB") boolean transposeB,
    @JsonProperty("type") ElementType type,
    @JsonProperty("cosine") boolean cosine,
    @JsonProperty("selection") @Nullable EntrySelection selection,
    @JsonProperty("output") OutputSpec output,
    @JsonProperty("names") OutputNames names)
    implements MatrixRequest {

  public MultiplyRequest {
    String name = FileSystems.display(output.path());
    OutputFormat format = OutputFormat.of(output, type);
    names.checkHeldBy(format);
    if (selection != null && !format.has(Encoder.Trait.ENTRIES)) {
      throw new BadInputException(
          name
              + " cannot hold the list of entries that --top-k, --min-value and --exclude-self"
              + " give. Name a "
              + FileFormats.writableExtensions(encoder -> encoder.has(Encoder.Trait.ENTRIES))
              + " file.");
    }
    FactorShapes.check(FactorShapes.Side.of(a, transposeA), FactorShapes.Side.of(b, transposeB));
    if (selection == null && !format.lists(a, b) && a.shapeIsKnown() && b.shapeIsKnown()) {
      knownShape(a, transposeA, b, transposeB).checkSize("The product " + name, type);
    }
  }

  /** The whole product. */
  public MultiplyRequest(
      Source a,
      Source b,
      boolean transposeA,
      boolean transposeB,
      ElementType type,
      OutputSpec output) {
    this(a, b, transposeA, transposeB, type, false, null, output, OutputNames.DEFAULT);
  }

  @Override
  public JobRequest stage(JobStaging staging) throws IOException {
    OutputSpec place = staging.redirect(output);
    Source copyOfA = MatrixRequest.upload(a, staging);
    Source copyOfB = MatrixRequest.upload(b, staging);
    return new MultiplyRequest(
        copyOfA, copyOfB, transposeA, transposeB, type, cosine, selection, place, names);
  }

  public OutputFormat format() {
    return OutputFormat.of(output, type);
  }

  /** Whether the result is written as a list of entries, and not with its zeros. */
  boolean listsEntries() {
    return selection != null || format().lists(a, b);
  }

  /** Refuses the shapes that the inputs turn out to have, unless they fit. */
  void checkShapes(Shape ofA, Shape ofB) {
    FactorShapes.check(
        new FactorShapes.Side(a.name(), ofA, true, true, transposeA),
        new FactorShapes.Side(b.name(), ofB, true, true, transposeB));
  }

  /** It lacks the axis of each factor that is a vector. */
  Shape resultShape(long rows, long columns) {
    return resultShape(a, rows, b, columns);
  }

  /** What the inputs tell of a dense result's columns, which are B's. */
  DenseColumns denseColumns() {
    if (a.shape().axes() < 2 || b.shape().axes() < 2) {
      return new DenseColumns(List.of(), true);
    }
    return transposeB
        ? new DenseColumns(List.of(), b.rowsAreKnown())
        : new DenseColumns(b.contents().columnNames(), b.columnsAreKnown());
  }

  @Override
  public long minResultBytes() {
    return !listsEntries() && a.shapeIsKnown() && b.shapeIsKnown()
        ? Writing.minBytes(knownShape(a, transposeA, b, transposeB).entries(), format())
        : 0;
  }

  @Override
  public Stream<Source> sources() {
    return Stream.of(a, b);
  }

  @Override
  public String describe() {
    return String.join(
        " ", "multiply", a.shortName(), b.shortName(), FileSystems.name(output.path()));
  }

  private static Shape knownShape(Source a, boolean transposeA, Source b, boolean transposeB) {
    return resultShape(
        a, transposeA ? a.shape().columns() : a.shape().rows(),
        b, transposeB ? b.shape().rows() : b.shape().columns());
  }

  private static Shape resultShape(Source a, long rows, Source b, long columns) {
    List<Long> lengths = new ArrayList<>();
    if (a.shape().axes() == 2) {
      lengths.add(rows);
    }
    if (b.shape().axes() == 2) {
      lengths.add(columns);
    }
    return new Shape(lengths);
  }
}
