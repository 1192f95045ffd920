package io.evenkeel.matrix.load;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.PartedFile;
import io.evenkeel.common.job.Accepted;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.text.Figures;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.text.LineException;
import io.evenkeel.formats.text.MarketHeader;
import io.evenkeel.formats.text.RowIds;
import io.evenkeel.formats.text.TextFile;
import io.evenkeel.formats.text.TextSource;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.graph.StandardWorker;
import io.evenkeel.matrix.work.FormatWork;
import io.evenkeel.matrix.work.Parsed;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** Parses one text source. It finds the first fault, whichever is reported first. */
record ParseOperator(TextSource source, String name, ElementType type, boolean transposed)
    implements Operator<ParsedText> {
  private static final double BYTE_SECONDS = 2.5e-9;
  private static final double INFLATED_BYTE_SECONDS = 5e-9;
  private static final double FILE_SECONDS = 0.002;
  private static final long BATCH_BYTES = 64 << 20;
  private static final int BATCH_FILES = 128;

  @Override
  public List<Operator<?>> inputs() {
    return List.of();
  }

  @Override
  public Estimate<ParsedText> estimate(PlanContext context) {
    PartedFile file = context.expectedFile(name, source.textBytes());
    return Estimate.formatting(
        new ParsedText(file, source.shape().rows(), MatrixHandle.Ids.NONE, List.of()),
        source.files().stream().mapToDouble(ParseOperator::seconds).sum(),
        "Parses:   %s, %s of text%s"
            .formatted(
                source.name(),
                Figures.bytes(source.textBytes()),
                source.rowsAreKnown() ? "" : ", whose rows are estimated here"));
  }

  @Override
  public Plan<ParsedText> plan(PlanContext context) {
    List<Task> tasks = new ArrayList<>();
    for (List<TextFile> batch : batches(context.workers())) {
      boolean byBytes = batch.get(0).divisible();
      Work work =
          new FormatWork.Parse(
              source.grammar(), batch, byBytes, type, transposed, context.directory());
      String stage = String.format(Locale.ROOT, "parse-%s-%05d", name, tasks.size());
      double seconds = batch.stream().mapToDouble(ParseOperator::seconds).sum();
      long bytes = batch.get(0).file().length();
      tasks.addAll(
          byBytes
              ? context.divisible(stage, "parse", work, bytes, 0, seconds / (double) bytes)
              : context.unitByUnit(stage, "parse", work, 1, seconds));
    }
    return new Plan<>(tasks, new FaultCheck(source), results -> output(results, context));
  }

  @Override
  public Map<String, Long> figures(PlanContext context) {
    long emptyRows = context.outputOf(this).reports().stream().mapToLong(Parsed::emptyRows).sum();
    return emptyRows == 0 ? Map.of() : Map.of("emptyRowsSkipped", emptyRows);
  }

  private ParsedText output(List<Accepted> results, PlanContext context) {
    List<Parsed> reports = results.stream().map(ParseOperator::report).toList();
    long records = reports.stream().mapToLong(Parsed::records).sum();
    if (!(source.grammar() instanceof MarketHeader header)) {
      Shape.of(records, source.shape().columns()).checkSize(source.name(), type);
    } else if (header.entries() != records) {
      throw new BadInputException(
          "%s declares %s, but holds %s. Copy or save it again, or correct its size line."
              .formatted(source.name(), entries(header.entries()), Figures.number(records)));
    }
    RowIds ids = source.hasIds() ? ids(results, context) : null;
    return new ParsedText(
        context.fileOf(results), records, new MatrixHandle.Ids(ids, null), reports);
  }

  private static RowIds ids(List<Accepted> results, PlanContext context) {
    List<PartedFile.Piece> pieces = new ArrayList<>();
    int longest = 0;
    for (Accepted accepted : results) {
      Parsed parsed = report(accepted);
      pieces.add(
          new PartedFile.Piece(FormatWork.Parse.idPart(accepted.attemptId()), parsed.idBytes()));
      longest = Math.max(longest, parsed.longestId());
    }
    return new RowIds(new PartedFile(context.directory(), pieces), longest);
  }

  private static Parsed report(Accepted accepted) {
    return accepted.result().detail(Parsed.KEY).orElseThrow();
  }

  /** A divisible file stands alone. Others go together, but not so many that a worker is idle. */
  private List<List<TextFile>> batches(int workers) {
    long maxBytes = Math.min(BATCH_BYTES, Math.max(1 << 20, source.textBytes() / 4 / workers));
    List<List<TextFile>> batches = new ArrayList<>();
    List<TextFile> open = List.of();
    long bytes = 0;
    for (TextFile file : source.files()) {
      if (file.file().length() == 0) {
        continue;
      }
      bytes += file.textBytes();
      if (open.isEmpty()
          || file.divisible()
          || open.get(0).divisible()
          || open.size() == BATCH_FILES
          || bytes > maxBytes) {
        open = new ArrayList<>();
        batches.add(open);
        bytes = file.textBytes();
      }
      open.add(file);
    }
    return batches;
  }

  private static double seconds(TextFile file) {
    long stored = file.file().length();
    double perByte = BYTE_SECONDS + (file.textBytes() > stored ? INFLATED_BYTE_SECONDS : 0);
    return (file.divisible() ? 0 : FILE_SECONDS)
        + (double) file.textBytes() * perByte
        + StandardWorker.readSeconds(file.file().path(), (double) stored);
  }

  private static String entries(long count) {
    return Figures.number(count) + (count == 1 ? " entry" : " entries");
  }

  /** Adds up the lines before a fault, which the attempt that found it cannot know. */
  private static final class FaultCheck implements Consumer<Accepted> {
    private final TextSource source;
    private long linesBefore;
    private long records;

    FaultCheck(TextSource source) {
      this.source = source;
    }

    @Override
    public void accept(Accepted accepted) {
      if (accepted.range().from() == 0) {
        linesBefore = 0;
      }
      Parsed parsed = report(accepted);
      records += parsed.records();
      Parsed.Fault fault = parsed.fault();
      if (fault != null) {
        String counts =
            fault.column() == 0 && source.grammar() instanceof MarketHeader header
                ? " It declares %s, and %s were read."
                    .formatted(entries(header.entries()), Figures.number(records))
                : "";
        throw new BadInputException(
            LineException.describe(
                fault.file(), linesBefore + fault.line(), fault.column(), fault.reason() + counts));
      }
      linesBefore += parsed.lines();
    }
  }
}
