package io.evenkeel.formats.parquet;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Threads;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.input.InputFiles;
import io.evenkeel.formats.io.Compression;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.IdColumnSpec;
import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.parquet.page.ParquetException;
import io.evenkeel.formats.parquet.page.ParquetInput;
import io.evenkeel.formats.spi.Input;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;

/** Finds a table's shape and columns from the footers of its parts. It runs in the client. */
final class TableProbe {
  /** A footer takes a few round trips, and a table may have thousands. */
  private static final int THREADS = 16;

  /** Spark ML's vectors are read as dense if some are, and this share of the numbers is stored. */
  private static final double MIN_DENSITY = 0.1;

  private final Input input;
  private final List<PinnedFile> files;

  private record FirstPart(PinnedFile file, TableSchema schema) {}

  private interface FooterUse<T> {
    T apply(ParquetInput file, Footer footer) throws IOException;
  }

  TableProbe(Input input) {
    this.input = input;
    this.files = input.parts().stream().filter(part -> part.length() > 0).toList();
  }

  ParquetSource source() throws IOException {
    if (!Compression.isPlain(input.fileSystems(), files.get(0))) {
      throw new BadInputException(
          name(files.get(0))
              + " is a Parquet file that was compressed as a whole. Decompress it first.");
    }
    FirstPart first = firstWithRows();
    TableSchema schema = first.schema();
    ColumnChoice choice =
        ColumnChoice.of(
            input.name(),
            schema,
            InputFiles.partitionKeys(first.file()),
            input.options(),
            input.notices());
    List<PartSummary> all = summaries(schema, choice);
    List<PartSummary> parts = all.stream().filter(part -> part.rows() > 0).toList();
    if (choice.ids().isEmpty() && schema.index().names().isEmpty()) {
      warnOfLaterIndex(parts);
    }
    long rows = parts.stream().mapToLong(PartSummary::rows).sum();
    long slots = parts.stream().mapToLong(PartSummary::slots).sum();
    int width =
        choice.layout() == Projection.DataKind.VECTORS
            ? vectorLength(parts, choice)
            : choice.data().size();
    Projection.DataKind layout = choice.layout();
    if (layout == Projection.DataKind.VECTORS
        && choice.data().get(0) instanceof Column.SparkVector
        && width > 1) {
      boolean dense =
          parts.stream().anyMatch(part -> part.denseSlots() > 0)
              && (double) slots >= MIN_DENSITY * (double) rows * width
              && width <= ListReader.MAX_LENGTH;
      layout = dense ? layout : Projection.DataKind.SPARSE_VECTORS;
    }
    Projection projection =
        new Projection(
            layout, idColumns(parts, choice), choice.dataNames(), width, input.options().missing());
    ElementType type =
        PartSummary.isSingle(choice.data()) && parts.stream().allMatch(PartSummary::single)
            ? ElementType.FLOAT32
            : ElementType.FLOAT64;
    ParquetSource source =
        new ParquetSource(
            input.name(),
            parts(all),
            projection,
            type,
            layout == Projection.DataKind.ENTRIES ? rows : slots);
    if (!source.holdsSparse()) {
      source.shape().checkSize(input.name(), type);
    }
    return source;
  }

  /** The columns of an empty part do not count: pandas has no values to tell their types by. */
  private FirstPart firstWithRows() throws IOException {
    for (PinnedFile part : files) {
      Optional<TableSchema> schema =
          withFooter(
              part,
              (file, footer) ->
                  footer.rows() > 0 ? Optional.of(footer.schema()) : Optional.empty());
      if (schema.isPresent()) {
        return new FirstPart(part, schema.get());
      }
    }
    return withFooter(files.get(0), (file, footer) -> new FirstPart(files.get(0), footer.schema()));
  }

  private void warnOfLaterIndex(List<PartSummary> parts) {
    parts.stream()
        .filter(PartSummary::storesIndex)
        .findFirst()
        .ifPresent(
            part ->
                input
                    .notices()
                    .warn(
                        "%s has an index, but the first part has none, so the rows are numbered. To keep it as the ids, write every part with index=True."
                            .formatted(name(part.file()))));
  }

  private List<PartSummary> summaries(TableSchema first, ColumnChoice choice) throws IOException {
    PartSchemaCheck schemas = new PartSchemaCheck(input, first, choice);
    ExecutorService threads = Threads.pool("footer", THREADS);
    try {
      return Threads.awaitAll(
          files.stream()
              .map(part -> threads.submit(() -> summary(part, schemas, choice)))
              .toList());
    } finally {
      threads.shutdownNow();
    }
  }

  private PartSummary summary(PinnedFile part, PartSchemaCheck schemas, ColumnChoice choice)
      throws IOException {
    return withFooter(
        part,
        (file, footer) -> {
          if (footer.rows() == 0) {
            return PartSummary.empty(part);
          }
          schemas.check(part, footer.schema());
          return PartSummary.of(part, footer, choice);
        });
  }

  private List<IdColumnSpec> idColumns(List<PartSummary> parts, ColumnChoice choice) {
    List<IdColumnSpec> columns = new ArrayList<>();
    for (int i = 0; i < choice.ids().size(); i++) {
      String name = choice.ids().get(i).name();
      IdType type = choice.ids().get(i).idType().orElseThrow();
      for (PartSummary part : parts) {
        type =
            IdCodec.common(type, part.ids().get(i))
                .orElseThrow(
                    () ->
                        new BadInputException(
                            "The ids in column '%s' have one type in %s and another in %s. Write the parts alike."
                                .formatted(name, name(parts.get(0).file()), name(part.file()))));
      }
      columns.add(new IdColumnSpec(name, type));
    }
    return columns;
  }

  /** That of the first vector. A footer gives only the mean, which nulls and ragged lists skew. */
  private int vectorLength(List<PartSummary> parts, ColumnChoice choice) throws IOException {
    for (PartSummary part : parts) {
      int length =
          withFooter(
              part.file(),
              (file, footer) ->
                  VectorRows.firstLength(
                      file,
                      footer,
                      (Column.Vectors) footer.schema().find(choice.dataNames()).get(0)));
      if (length > 0) {
        return length;
      }
    }
    throw new BadInputException(
        "%s has %s, so no vector in column '%s' gives the matrix its width. Check the job that wrote it."
            .formatted(
                input.name(),
                parts.isEmpty() ? "no rows" : "only null and empty lists",
                choice.data().get(0).name()));
  }

  private static List<ParquetPart> parts(List<PartSummary> summaries) {
    List<ParquetPart> parts = new ArrayList<>();
    long firstRow = 0;
    for (PartSummary part : summaries) {
      parts.add(
          new ParquetPart(
              name(part.file()),
              part.file(),
              firstRow,
              part.rows(),
              part.groups(),
              1,
              part.seconds()));
      firstRow += part.rows();
    }
    return parts;
  }

  private <T> T withFooter(PinnedFile part, FooterUse<T> use) throws IOException {
    try (ParquetInput file = new ParquetInput(input.fileSystems(), part)) {
      return use.apply(file, Footer.read(file, group -> true));
    } catch (ParquetException e) {
      throw new BadInputException(e.in(name(part)).describe(), e);
    }
  }

  private static String name(PinnedFile part) {
    return FileSystems.display(part.path());
  }
}
