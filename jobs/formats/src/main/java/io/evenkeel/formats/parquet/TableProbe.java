package io.evenkeel.formats.parquet;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.input.InputFiles;
import io.evenkeel.formats.io.Compression;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.IdColumnSpec;
import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.parquet.page.ChunkMetadata;
import io.evenkeel.formats.parquet.page.Leaf;
import io.evenkeel.formats.parquet.page.ParquetException;
import io.evenkeel.formats.parquet.page.ParquetInput;
import io.evenkeel.formats.spi.ColumnRoles;
import io.evenkeel.formats.spi.Input;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds a table's shape and columns from the footers of its parts. It runs in the client. */
final class TableProbe {
  /** A footer takes a few round trips, and a table may have thousands. */
  private static final int THREADS = 16;

  /** Spark ML's vectors are read as dense if some are, and this share of the numbers is stored. */
  private static final double MIN_DENSITY = 0.1;

  private static final double LIST_SLOT_SECONDS = 1e-9;
  private static final double FLAT_SLOT_SECONDS = 2e-8;

  private final Input input;
  private final List<PinnedFile> files;

  /**
   * What one part's footer adds to the table.
   *
   * @param slots those of the data
   * @param denseSlots those of Spark ML's values that have no index
   */
  private record Summary(
      PinnedFile file,
      long rows,
      int groups,
      double seconds,
      long slots,
      long denseSlots,
      boolean single,
      boolean storesIndex,
      List<IdType> ids) {}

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
    List<Summary> all = summaries(schema, choice);
    List<Summary> parts = all.stream().filter(part -> part.rows() > 0).toList();
    if (choice.ids().isEmpty() && schema.index().names().isEmpty()) {
      warnOfLaterIndex(parts);
    }
    long rows = parts.stream().mapToLong(Summary::rows).sum();
    long slots = parts.stream().mapToLong(Summary::slots).sum();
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
    Projection selection =
        new Projection(
            layout,
            idColumns(parts, choice),
            names(choice.data()),
            width,
            input.options().missing());
    ElementType type =
        isSingle(choice.data()) && parts.stream().allMatch(Summary::single)
            ? ElementType.FLOAT32
            : ElementType.FLOAT64;
    ParquetSource source =
        new ParquetSource(
            input.name(),
            parts(all),
            selection,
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

  private void warnOfLaterIndex(List<Summary> parts) {
    parts.stream()
        .filter(Summary::storesIndex)
        .findFirst()
        .ifPresent(
            part ->
                input
                    .notices()
                    .warn(
                        "%s has an index, but the first part has none, so the rows are numbered. To keep it as the ids, write every part with index=True."
                            .formatted(name(part.file()))));
  }

  private List<Summary> summaries(TableSchema first, ColumnChoice choice) throws IOException {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      List<Future<Summary>> pending =
          files.stream()
              .map(
                  part ->
                      threads.submit(
                          () ->
                              withFooter(
                                  part, (file, footer) -> summary(part, footer, first, choice))))
              .toList();
      List<Summary> summaries = new ArrayList<>();
      for (Future<Summary> summary : pending) {
        summaries.add(summary.get());
      }
      return summaries;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException fault) {
        throw fault;
      }
      throw e.getCause() instanceof IOException fault ? fault : new IOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while reading the footers of " + input.name());
    } finally {
      threads.shutdownNow();
    }
  }

  private Summary summary(PinnedFile part, Footer footer, TableSchema first, ColumnChoice choice)
      throws ParquetException {
    if (footer.rows() == 0) {
      return new Summary(part, 0, 0, 0, 0, 0, true, false, List.of());
    }
    List<Column> ids = footer.schema().find(names(choice.ids()));
    List<Column> data = footer.schema().find(names(choice.data()));
    checkAlike(ids, choice.ids(), column -> column.idType().isPresent());
    checkAlike(
        data,
        choice.data(),
        column -> column.numberType().isPresent() ? NumberType.class : column.holds());
    if (choice.takesAll() && !footer.schema().names().equals(first.names())) {
      checkNoOthers(
          part,
          footer.schema(),
          Stream.concat(ids.stream(), data.stream()).collect(Collectors.toSet()));
    }
    List<Leaf> leaves =
        Stream.concat(ids.stream(), data.stream())
            .flatMap(column -> column.leaves().stream())
            .toList();
    List<Leaf> numbers = numberLeaves(data);
    double seconds = 0;
    long slots = 0;
    long denseSlots = 0;
    for (Footer.Group group : footer.groups()) {
      for (Leaf leaf : leaves) {
        ChunkMetadata chunk = group.chunk(leaf);
        seconds +=
            chunk.decompressionSeconds()
                + (double) chunk.slots() * LIST_SLOT_SECONDS
                + (double) group.rows() * FLAT_SLOT_SECONDS;
      }
      for (Leaf leaf : numbers) {
        slots += group.chunk(leaf).slots();
      }
      if (!data.isEmpty() && data.get(0) instanceof Column.SparkVector vectors) {
        denseSlots +=
            group.chunk(vectors.values()).slots() - group.chunk(vectors.indices()).slots();
      }
    }

    return new Summary(
        part,
        footer.rows(),
        footer.groups().size(),
        seconds,
        slots,
        denseSlots,
        isSingle(data),
        !footer.schema().index().stored().isEmpty(),
        ids.stream().map(column -> column.idType().orElseThrow()).toList());
  }

  private static List<Leaf> numberLeaves(List<Column> data) {
    return data.stream()
        .map(
            column ->
                column instanceof Column.Vectors vectors
                    ? vectors.values()
                    : column.leaves().get(0))
        .toList();
  }

  /** Whether float32 holds all their numbers. */
  private static boolean isSingle(List<Column> data) {
    return !data.isEmpty()
        && numberLeaves(data).stream()
            .allMatch(
                leaf -> NumberType.of(leaf).orElseThrow().computedAs() == ElementType.FLOAT32);
  }

  private static void checkAlike(
      List<Column> found, List<Column> first, Function<Column, Object> sort)
      throws ParquetException {
    for (int i = 0; i < found.size(); i++) {
      if (!sort.apply(found.get(i)).equals(sort.apply(first.get(i)))) {
        throw new ParquetException(
            "column '%s' holds %s, but in the first part it holds %s. Write the parts alike, or move this one away."
                .formatted(found.get(i).name(), found.get(i).holds(), first.get(i).holds()));
      }
    }
  }

  /** A column that was added to a table later would otherwise be left out unnoticed. */
  private synchronized void checkNoOthers(PinnedFile part, TableSchema schema, Set<Column> read)
      throws ParquetException {
    ColumnRoles roles =
        ColumnRoles.resolve(input.name(), schema.names(), input.options(), input.notices());
    for (int index = 0; index < schema.topLevel(); index++) {
      String name = schema.columns().get(index).name();
      if (!read.contains(schema.columns().get(index))
          && !roles.dropped().contains(index)
          && !schema.index().names().contains(name)
          && !InputFiles.partitionKeys(part).contains(name)) {
        throw new ParquetException(
            "it has a column '%s', which the first part lacks. Add --drop-columns %s, or move this part away."
                .formatted(name, name));
      }
    }
  }

  private List<IdColumnSpec> idColumns(List<Summary> parts, ColumnChoice choice) {
    List<IdColumnSpec> columns = new ArrayList<>();
    for (int i = 0; i < choice.ids().size(); i++) {
      String name = choice.ids().get(i).name();
      IdType type = choice.ids().get(i).idType().orElseThrow();
      for (Summary part : parts) {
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
  private int vectorLength(List<Summary> parts, ColumnChoice choice) throws IOException {
    for (Summary part : parts) {
      int length =
          withFooter(
              part.file(),
              (file, footer) ->
                  VectorRows.firstLength(
                      file,
                      footer,
                      (Column.Vectors) footer.schema().find(names(choice.data())).get(0)));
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

  private static List<ParquetPart> parts(List<Summary> summaries) {
    List<ParquetPart> parts = new ArrayList<>();
    long firstRow = 0;
    for (Summary part : summaries) {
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

  private static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }

  private static String name(PinnedFile part) {
    return FileSystems.display(part.path());
  }
}
