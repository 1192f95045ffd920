package io.evenkeel.matrix.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.formats.idfile.IdFileFormat;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.spi.FileFormats;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.formats.spi.SourceOpener;
import io.evenkeel.formats.spi.TableOptions;
import io.evenkeel.matrix.convert.ConvertRequest;
import io.evenkeel.matrix.multiply.EntrySelection;
import io.evenkeel.matrix.multiply.MultiplyRequest;
import io.evenkeel.matrix.nearest.NearestRequest;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import io.evenkeel.matrix.write.OutputNames;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs {@code convert} and {@code multiply} on tables that are written as "a,b / 1,2". */
public final class TableJobs {
  /** An output's lines, written in the same way, and the job's warnings. */
  public record Outcome(String text, List<String> warnings) {}

  /** The options of a product. */
  public enum Flag {
    TRANSPOSE_A,
    TRANSPOSE_B,
    COSINE
  }

  private final Path directory;
  private final List<URI> idFiles = new ArrayList<>();
  private final List<List<String>> entries = new ArrayList<>();
  private List<String> idColumns = List.of();
  private OutputNames names = OutputNames.DEFAULT;
  private String extension = ".csv";
  private ElementType type = ElementType.FLOAT64;
  private @Nullable EntrySelection selection;

  public TableJobs(Path directory) {
    this.directory = directory;
  }

  public TableJobs idColumns(String... columns) {
    idColumns = List.of(columns);
    return this;
  }

  public TableJobs idFile(String table) throws IOException {
    idFiles.add(file(table));
    return this;
  }

  public TableJobs entries(String... columns) {
    entries.add(List.of(columns));
    return this;
  }

  public TableJobs names(boolean header, String... columns) {
    names = new OutputNames(List.of(columns), header);
    return this;
  }

  public TableJobs writing(String outputExtension) {
    extension = outputExtension;
    return this;
  }

  public TableJobs in(ElementType precision) {
    type = precision;
    return this;
  }

  public TableJobs selecting(EntrySelection wanted) {
    selection = wanted;
    return this;
  }

  public Outcome convert(String table) throws IOException {
    return run(new ConvertRequest(open(table).get(0), type, output(), names));
  }

  /** Equal tables are one file. */
  public Outcome multiply(String a, String b, Flag... flags) throws IOException {
    List<Flag> given = List.of(flags);
    List<Source> inputs = open(a, b);
    return run(
        new MultiplyRequest(
            inputs.get(0),
            inputs.get(1),
            given.contains(Flag.TRANSPOSE_A),
            given.contains(Flag.TRANSPOSE_B),
            type,
            given.contains(Flag.COSINE),
            selection,
            output(),
            names));
  }

  /** The top K by dot product. A null corpus makes it a self-search. */
  public Outcome nearest(
      String queries, @Nullable String corpus, int topK, @Nullable String excluded)
      throws IOException {
    return nearest(
        queries, corpus, new Criteria(Metric.DOT, type, topK, null, true), excluded, null, false);
  }

  public Outcome nearest(
      String queries,
      @Nullable String corpus,
      Criteria criteria,
      @Nullable String excluded,
      @Nullable String only,
      boolean uniquePairs)
      throws IOException {
    List<Source> inputs = corpus == null ? open(queries) : open(queries, corpus);
    return run(
        new NearestRequest(
            inputs.get(0),
            corpus == null ? null : inputs.get(1),
            criteria,
            openIds(excluded, TableOptions.Columns.PAIRS),
            openIds(only, TableOptions.Columns.IDS),
            false,
            uniquePairs,
            true,
            output(),
            names));
  }

  private @Nullable Source openIds(@Nullable String table, TableOptions.Columns columns)
      throws IOException {
    return table == null
        ? null
        : FileFormats.open(
            Driver.FILES, file(table), TableOptions.NONE.with(columns), Driver.UNHEARD);
  }

  private List<Source> open(String... tables) throws IOException {
    List<URI> paths = new ArrayList<>();
    for (String table : tables) {
      paths.add(file(table));
    }
    TableOptions options =
        TableOptions.NONE.with(
            new TableOptions.Columns(idColumns, List.of(), List.of(), entries, false));
    return IdFileFormat.attach(
        Driver.FILES,
        SourceOpener.open(Driver.FILES, paths, options, Driver.UNHEARD),
        idFiles,
        Driver.UNHEARD);
  }

  private URI file(String table) throws IOException {
    Path file = directory.resolve(Integer.toHexString(table.hashCode()) + ".txt");
    return Files.writeString(file, table.replace(" / ", "\n") + "\n").toUri();
  }

  private OutputSpec output() {
    return new OutputSpec(directory.resolve("out" + extension).toUri(), true);
  }

  private Outcome run(JobRequest request) throws IOException {
    try (Driver driver = new Driver(Driver.fallbackKernel(), Driver.SMALL, directory)) {
      List<String> warnings = driver.run(request, 2).warnings();
      String text = Files.readString(Path.of(output().path()), ISO_8859_1);
      return new Outcome(text.strip().replace("\n", " / ").replaceAll("\\.0\\b", ""), warnings);
    }
  }
}
