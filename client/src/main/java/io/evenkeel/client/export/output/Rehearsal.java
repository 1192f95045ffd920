package io.evenkeel.client.export.output;

import io.evenkeel.client.export.Tally;
import io.evenkeel.client.export.manifest.History;
import io.evenkeel.client.export.transfer.Backlog;
import io.evenkeel.common.export.Entry;
import io.evenkeel.common.files.FileSystems;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** The actions of a dry run: a line for each change, and no change. */
final class Rehearsal implements Actions {
  private final History history;
  private final Tally tally;
  private final Consumer<String> lines;

  Rehearsal(History history, Tally tally, Consumer<String> lines) {
    this.history = history;
    this.tally = tally;
    this.lines = lines;
  }

  @Override
  public History history() {
    return history;
  }

  @Override
  public void directory(Entry source, Path path) {
    if (!LocalFiles.isDirectory(path)) {
      lines.accept("make " + FileSystems.display(path));
    }
  }

  @Override
  public void keep(Target target) {}

  @Override
  public void send(Target target, Salvaged salvaged, boolean replaces, Backlog backlog) {
    lines.accept(
        (salvaged.bytes() > 0 ? "resume " : replaces ? "replace " : "send ") + target.display());
    long offset = 0;
    for (Entry member : target.members()) {
      long present =
          salvaged.within(offset, member.length()).stream()
              .mapToLong(span -> span.crc().length())
              .sum();
      tally.expect(member.length() - present, present);
      tally.delivered(true);
      offset += member.length();
    }
  }

  @Override
  public void withdraw(Path marker) {}

  @Override
  public boolean hasRoom() {
    return true;
  }

  @Override
  public void commit(List<Path> extraneous) {
    for (Path path : extraneous) {
      lines.accept("delete " + FileSystems.display(path));
      tally.add(Tally.Figure.DELETED, 1);
    }
  }

  @Override
  public void close() {}
}
