package io.evenkeel.formats.text;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.annotation.JsonTypeIdResolver;
import io.evenkeel.formats.spi.BatchBuilder;
import io.evenkeel.formats.spi.FileFormats;
import io.evenkeel.formats.spi.Source;
import java.util.OptionalLong;

/** What the data lines of a text format look like. It is one of the format's descriptors. */
@JsonTypeInfo(use = JsonTypeInfo.Id.CUSTOM, property = "kind")
@JsonTypeIdResolver(FileFormats.Kinds.class)
public interface LineSyntax {
  Source.Contents contents();

  LineParser parser(BatchBuilder batch);

  /** The number of records, if the file's header gives it. */
  default OptionalLong declaredRecords() {
    return OptionalLong.empty();
  }

  /** See {@link Source#columnsAreKnown}. */
  default boolean columnsAreKnown() {
    return !contents().entriesHaveIds();
  }

  /** See {@link Source#firstColumn}. */
  default int firstColumn(int minIndex) {
    return 0;
  }
}
