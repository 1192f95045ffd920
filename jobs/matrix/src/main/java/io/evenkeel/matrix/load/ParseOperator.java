package io.evenkeel.matrix.load;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.Work;
import io.evenkeel.formats.io.PartedFile;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.IdColumnSpec;
import io.evenkeel.formats.matrix.RowIds;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.SparseMatrix;
import io.evenkeel.formats.spi.InputSplit;
import io.evenkeel.formats.spi.ReadFault;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.graph.StandardCosts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Parses the splits of one source. It finds the first fault, whichever is reported first. */
record ParseOperator(Source source, String name, ElementType type, boolean transposed)
    implements Operator<ParsedInput> {
  private static final int MAX_WARNINGS = 5;

  @Override
  public List<Operator<?>> inputs() {
    return List.of();
  }

  @Override
  public Estimate<ParsedInput> estimate(PlanContext context) {
    PartedFile file =
        context.expectedFile(name, source.pinned().stream().mapToLong(PinnedFile::length).sum());
    Shape shape = source.shape();
    MatrixHandle.Ids ids =
        ids(
            column -> RowIds.numbers(column, shape.rows()),
            column -> RowIds.numbers(column, shape.columns()));
    return Estimate.formatting(
        new ParsedInput(file, shape, 0, ids, List.of()),
        source.splits(context.workers()).stream().mapToDouble(ParseOperator::seconds).sum(),
        "Parses:   %s, %s%s"
            .formatted(
                source.name(),
                source.describeSize(),
                source.rowsAreKnown() ? "" : ", whose rows are estimated here"));
  }

  @Override
  public Plan<ParsedInput> plan(PlanContext context) {
    List<Task> tasks = new ArrayList<>();
    for (InputSplit split : source.splits(context.workers())) {
      Work work = new ParseWork(split, type, transposed, context.directory());
      String stage = String.format(Locale.ROOT, "parse-%s-%05d", name, tasks.size());
      double seconds = seconds(split);
      long units = split.units();
      tasks.addAll(
          units != 1
              ? context.divisible(stage, "parse", work, units, 0, seconds / (double) units)
              : context.unitByUnit(stage, "parse", work, 1, seconds));
    }
    return new Plan<>(tasks, new FaultCheck(source), results -> output(results, context));
  }

  @Override
  public Map<String, Long> statistics(PlanContext context) {
    long emptyRows =
        context.outputOf(this).reports().stream().mapToLong(ParseResult::emptyRows).sum();
    return emptyRows == 0 ? Map.of() : Map.of("emptyRowsSkipped", emptyRows);
  }

  @Override
  public List<String> warnings(PlanContext context) {
    List<ParseResult> reports = context.outputOf(this).reports();
    List<String> warnings =
        reports.stream()
            .flatMap(report -> report.warnings().stream())
            .distinct()
            .limit(MAX_WARNINGS)
            .collect(Collectors.toCollection(ArrayList::new));
    long dropped = reports.stream().mapToLong(ParseResult::droppedRows).sum();
    long empty = reports.stream().mapToLong(ParseResult::emptyRows).sum();
    if (empty > 0) {
      warnings.add(
          "Skipped %s of empty cells in %s.%s"
              .formatted(
                  Quantities.count(empty, "row"),
                  source.name(),
                  source.hasIds()
                      ? ""
                      : " If such a row is data, add --missing nan or --missing zero."));
    }
    if (dropped > 0) {
      warnings.add(
          "--missing drop left out %s of %s.%s"
              .formatted(
                  Quantities.count(dropped, "row"),
                  source.name(),
                  source.hasIds()
                      ? ""
                      : " It has no ids, so later rows are numbered as if those were not there."
                          + " --missing zero or --missing nan keeps the numbers."));
    }
    return warnings;
  }

  private ParsedInput output(List<AcceptedResult> results, PlanContext context) {
    List<ParseResult> reports = results.stream().map(ParseOperator::report).toList();
    long records = reports.stream().mapToLong(ParseResult::records).sum();
    source.checkRecords(records);
    MatrixHandle.Ids ids =
        ids(
            column ->
                RowIds.join(
                    column,
                    context.directory(),
                    reports.stream().map(ParseResult::rowIds).toList()),
            column ->
                RowIds.join(
                    column,
                    context.directory(),
                    reports.stream().map(ParseResult::columnIds).toList()));
    if (source.contents().entriesHaveIds()) {
      return new ParsedInput(context.fileOf(results), source.shape(), 0, ids, reports);
    }
    Optional<Range> seen = source.columnsAreKnown() ? Optional.empty() : columnsSeen(reports);
    long columns =
        source.columnsAreKnown() ? source.shape().columns() : seen.map(Range::length).orElse(0L);
    Shape shape =
        source.shapeIsKnown()
            ? source.shape()
            : Shape.of(source.rowsAreKnown() ? source.shape().rows() : records, columns);
    if (!source.holdsSparse()) {
      shape.checkSize(source.name(), type);
    } else if (shape.rows() > SparseMatrix.MAX_LENGTH) {
      throw new BadInputException(
          "%s is past the limit of %s rows for a sparse matrix."
              .formatted(source.name(), Quantities.number(SparseMatrix.MAX_LENGTH)));
    }
    return new ParsedInput(
        context.fileOf(results), shape, seen.map(Range::from).orElse(0L).intValue(), ids, reports);
  }

  private MatrixHandle.Ids ids(
      Function<IdColumnSpec, RowIds> ofRows, Function<IdColumnSpec, RowIds> ofColumns) {
    IdColumnSpec rows = source.contents().rowIds();
    IdColumnSpec columns = source.contents().columnIds();
    return new MatrixHandle.Ids(
        rows == null ? null : ofRows.apply(rows),
        columns == null ? null : ofColumns.apply(columns));
  }

  /** The numbers that the file has for the matrix's columns. */
  private Optional<Range> columnsSeen(List<ParseResult> reports) {
    LongSummaryStatistics ends =
        reports.stream()
            .flatMap(report -> Stream.ofNullable(report.columnsSeen()))
            .flatMapToLong(seen -> LongStream.of(seen.from(), seen.to()))
            .summaryStatistics();
    return ends.getCount() == 0
        ? Optional.empty()
        : Optional.of(new Range(source.firstColumn((int) ends.getMin()), ends.getMax()));
  }

  private static ParseResult report(AcceptedResult accepted) {
    return accepted.result().detail(ParseResult.KEY).orElseThrow();
  }

  private static double seconds(InputSplit split) {
    return split.cpuSeconds()
        + split.pinned().stream()
            .mapToDouble(file -> StandardCosts.readSeconds(file.path(), (double) file.length()))
            .sum();
  }

  /** Adds up the lines before a fault, which the attempt that found it cannot know. */
  private static final class FaultCheck implements Consumer<AcceptedResult> {
    private final Source source;
    private long linesBefore;
    private long records;

    FaultCheck(Source source) {
      this.source = source;
    }

    @Override
    public void accept(AcceptedResult accepted) {
      if (accepted.range().from() == 0) {
        linesBefore = 0;
      }
      ParseResult parsed = report(accepted);
      records += parsed.records();
      ReadFault fault = parsed.fault();
      if (fault != null) {
        throw new BadInputException(source.describeFault(fault.after(linesBefore), records));
      }
      linesBefore += parsed.lines();
    }
  }
}
