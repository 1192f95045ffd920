package io.evenkeel.matrix.pipeline;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.job.Accepted;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.text.Figures;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.text.LineException;
import io.evenkeel.formats.text.MarketHeader;
import io.evenkeel.formats.text.TextFile;
import io.evenkeel.formats.text.TextSource;
import io.evenkeel.matrix.cost.StandardWorker;
import io.evenkeel.matrix.work.FormatWork;
import io.evenkeel.matrix.work.Parsed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ObjLongConsumer;

/** The step that parses one text source. It finds the first fault, whichever is reported first. */
final class Parsing {
  private static final double BYTE_SECONDS = 2.5e-9;
  private static final double INFLATED_BYTE_SECONDS = 5e-9;
  private static final double FILE_SECONDS = 0.002;
  private static final long BATCH_BYTES = 64 << 20;
  private static final int BATCH_FILES = 128;

  private final Pipeline pipeline;
  private final TextSource source;
  private final List<Task> tasks = new ArrayList<>();

  /** Results that arrived before an earlier one, by their stages and first units. */
  private final Map<String, Accepted> early = new HashMap<>();

  /** The results from the start of the text, with no gap. */
  private final List<Accepted> inOrder = new ArrayList<>();

  private int nextTask;
  private long nextUnit;
  private long linesBefore;
  private long records;

  Parsing(Pipeline pipeline, String name, TextSource source, ElementType type, boolean transposed) {
    this.pipeline = pipeline;
    this.source = source;
    for (List<TextFile> batch : batches()) {
      boolean byBytes = batch.get(0).divisible();
      Work work =
          new FormatWork.Parse(
              source.grammar(), batch, byBytes, type, transposed, pipeline.directory());
      String stage = String.format(Locale.ROOT, "parse-%s-%05d", name, tasks.size());
      double seconds = batch.stream().mapToDouble(Parsing::seconds).sum();
      long bytes = batch.get(0).file().length();
      tasks.addAll(
          byBytes
              ? pipeline.divisible(stage, "parse", work, bytes, 0, seconds / (double) bytes)
              : List.of(Pipeline.unitByUnit(stage, "parse", work, 1, seconds)));
    }
  }

  /** Passes on the results in the order of the text, and the number of records in all. */
  void start(ObjLongConsumer<List<Accepted>> then) {
    pipeline.run(
        tasks,
        this::onAccepted,
        () -> {
          if (source.grammar() instanceof MarketHeader header && header.entries() != records) {
            throw new BadInputException(
                "%s declares %s, but holds %s. Copy or save it again, or correct its size line."
                    .formatted(source.name(), entries(header.entries()), Figures.number(records)));
          }
          then.accept(inOrder, records);
        });
  }

  static Parsed parsed(Accepted accepted) {
    return accepted.result().detail(Parsed.KEY).orElseThrow();
  }

  private List<Task> onAccepted(Accepted accepted) {
    early.put(accepted.stage() + ":" + accepted.range().from(), accepted);
    while (nextTask < tasks.size()) {
      Task task = tasks.get(nextTask);
      Accepted next = early.remove(task.stage().name() + ":" + nextUnit);
      if (next == null) {
        break;
      }
      take(next);
      nextUnit = next.range().to();
      if (nextUnit == task.range().to()) {
        nextTask++;
        nextUnit = 0;
        linesBefore = 0;
      }
    }
    return List.of();
  }

  private void take(Accepted accepted) {
    Parsed parsed = parsed(accepted);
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
    if (parsed.emptyRows() > 0) {
      pipeline.count("emptyRowsSkipped", parsed.emptyRows());
    }
    linesBefore += parsed.lines();
    inOrder.add(accepted);
  }

  /** A divisible file stands alone. Others go together, but not so many that a worker is idle. */
  private List<List<TextFile>> batches() {
    long mostBytes =
        Math.min(BATCH_BYTES, Math.max(1 << 20, source.textBytes() / 4 / pipeline.workers()));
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
          || bytes > mostBytes) {
        open = new ArrayList<>();
        batches.add(open);
        bytes = file.textBytes();
      }
      open.add(file);
    }
    return batches;
  }

  static double seconds(TextFile file) {
    long stored = file.file().length();
    double perByte = BYTE_SECONDS + (file.textBytes() > stored ? INFLATED_BYTE_SECONDS : 0);
    return (file.divisible() ? 0 : FILE_SECONDS)
        + (double) file.textBytes() * perByte
        + StandardWorker.readSeconds(file.file().path(), (double) stored);
  }

  private static String entries(long count) {
    return Figures.number(count) + (count == 1 ? " entry" : " entries");
  }
}
