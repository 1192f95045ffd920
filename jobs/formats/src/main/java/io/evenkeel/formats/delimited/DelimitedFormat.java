package io.evenkeel.formats.delimited;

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

/** CSV, TSV, Hive's text and their dialects. A name chooses the delimiter only for writing. */
public final class DelimitedFormat implements FileFormat {
  @Override
  public Detection detection() {
    return Detection.FALLBACK;
  }

  @Override
  public List<String> extensions() {
    return List.of(".csv", ".tsv");
  }

  @Override
  public Map<String, Class<?>> descriptors() {
    return TextSource.descriptors("table", TableLayout.class);
  }

  @Override
  public Optional<Source> probe(Input input) throws IOException {
    try (Preview preview = new Preview(input)) {
      return Optional.of(new TableSniffer(input, preview).source());
    }
  }

  @Override
  public Optional<Encoder> encoder(String extension) {
    return Optional.of(new TableEncoder(extension.equals(".tsv") ? '\t' : ','));
  }

  private record TableEncoder(char delimiter) implements Encoder {
    @Override
    public Set<Trait> traits() {
      return Set.of(Trait.ENTRIES, Trait.IDS);
    }

    @Override
    public Cost cost(ElementType type) {
      return Cost.TEXT;
    }

    @Override
    public byte[] header(Schema schema) {
      return TextWriter.header(schema.table(), delimiter);
    }

    @Override
    public Writer open(PartSpec part, PartOutput out) {
      return new TextWriter(part, out, delimiter, part.columns(), /* firstIndex= */ 0);
    }
  }
}
