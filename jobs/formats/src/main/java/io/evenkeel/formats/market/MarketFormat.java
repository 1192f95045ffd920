package io.evenkeel.formats.market;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.FileFormat;
import io.evenkeel.formats.spi.Input;
import io.evenkeel.formats.spi.PartOutput;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.formats.text.Preview;
import io.evenkeel.formats.text.TextSource;
import io.evenkeel.formats.text.TextWriter;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Matrix Market: a list of sparse entries, or a dense array by columns. */
public final class MarketFormat implements FileFormat, Encoder {
  private static final String EXTENSION = ".mtx";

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
    return TextSource.descriptors("market", MarketHeader.class);
  }

  @Override
  public Optional<Source> probe(Input input) throws IOException {
    try (Preview preview = new Preview(input)) {
      Preview.Line first = preview.first();
      if (MarketHeader.isBanner(first)) {
        return Optional.of(MarketHeader.source(input.name(), first, preview));
      }
      if (Input.hasExtension(input.name(), EXTENSION)) {
        throw preview.fault(
            first,
            0,
            "a Matrix Market file must begin with a banner, such as '%%MatrixMarket matrix"
                + " coordinate real general'. Add it.");
      }
      return Optional.empty();
    }
  }

  @Override
  public Optional<Encoder> encoder(String extension) {
    return Optional.of(this);
  }

  @Override
  public Set<Trait> traits() {
    return Set.of(Trait.COLUMN_MAJOR, Trait.ENTRIES, Trait.SPARSE_MATRIX);
  }

  @Override
  public Cost cost(ElementType type) {
    return Cost.TEXT;
  }

  @Override
  public byte[] header(Schema schema) {
    String sizes = schema.shape().rows() + " " + schema.shape().columns();
    String rest =
        schema.listsEntries()
            ? "coordinate real general\n" + sizes + " " + schema.entries()
            : "array real general\n" + sizes;
    return ("%%MatrixMarket matrix " + rest + "\n").getBytes(US_ASCII);
  }

  @Override
  public Writer open(PartSpec part, PartOutput out) {
    return new TextWriter(part, out, ' ', /* lineValues= */ 1, /* firstIndex= */ 1);
  }
}
