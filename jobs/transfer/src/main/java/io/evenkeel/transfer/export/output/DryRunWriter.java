package io.evenkeel.transfer.export.output;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.transfer.export.fetch.ExportCounters;
import io.evenkeel.transfer.export.fetch.ReceivedRange;
import io.evenkeel.transfer.source.SourceEntry;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Prints a line for each change, and makes none. */
public final class DryRunWriter implements DestinationWriter {
  private final ExportCounters counters;
  private final Consumer<String> lines;

  public DryRunWriter(ExportCounters counters, Consumer<String> lines) {
    this.counters = counters;
    this.lines = lines;
  }

  @Override
  public void directory(SourceEntry source, Path path) {
    if (!LocalFiles.isDirectory(path)) {
      lines.accept("make " + FileSystems.display(path));
    }
  }

  @Override
  public void keep(TargetFile target) {}

  @Override
  public void send(TargetFile target, ResumedRanges resumed, boolean replace) {
    lines.accept(
        (resumed.bytes() > 0 ? "resume " : replace ? "replace " : "send ") + target.display());
    long offset = 0;
    for (SourceEntry source : target.sources()) {
      long present = ReceivedRange.totalLength(resumed.within(offset, source.length()));
      counters.transferStarted(source.length() - present, present);
      counters.transferSucceeded(true);
      offset += source.length();
    }
  }

  @Override
  public void removeMarker(Path marker) {}

  @Override
  public boolean hasRoom() {
    return true;
  }

  @Override
  public void commit(List<Path> deletions) {
    for (Path path : deletions) {
      lines.accept("delete " + FileSystems.display(path));
      counters.add(ExportCounters.Counter.DELETED, 1);
    }
  }

  @Override
  public void close() {}
}
