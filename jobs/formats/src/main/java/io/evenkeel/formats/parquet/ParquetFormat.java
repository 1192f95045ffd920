package io.evenkeel.formats.parquet;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.parquet.page.ParquetInput;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.FileFormat;
import io.evenkeel.formats.spi.Input;
import io.evenkeel.formats.spi.Source;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Apache Parquet: a column of vectors, a column for each number, or an entry in each row. */
public final class ParquetFormat implements FileFormat {
  private static final String EXTENSION = ".parquet";

  /** The first byte of a page's header or of a footer. */
  private static final String FIRST_FIELD = "\25";

  @Override
  public List<String> extensions() {
    return List.of(EXTENSION);
  }

  @Override
  public Map<String, Class<?>> descriptors() {
    return Map.of("parquet", ParquetSource.class, "parquetSplit", ParquetSplit.class);
  }

  @Override
  public Optional<Source> probe(Input input) throws IOException {
    return recognises(input) ? Optional.of(new TableProbe(input).source()) : Optional.empty();
  }

  @Override
  public Optional<Encoder> encoder(String extension) {
    return Optional.of(new ParquetEncoder());
  }

  /** The magic alone could begin a text's header, and a damaged file may have only one end. */
  private static boolean recognises(Input input) throws IOException {
    PinnedFile first = input.firstPart();
    if (input.startsWith(Footer.MAGIC + FIRST_FIELD)) {
      return true;
    }
    boolean named = Input.hasExtension(FileSystems.display(first.path()), EXTENSION);
    boolean begins = input.startsWith(Footer.MAGIC) || input.startsWith(Footer.ENCRYPTED_MAGIC);
    if (named == begins) {
      return named;
    }
    try (ParquetInput file = new ParquetInput(input.fileSystems(), first)) {
      return Footer.endsWithMagic(file);
    }
  }
}
