package io.evenkeel.formats.spi;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Keeps what a trial has to say, until it is known to be the one that counts. */
public final class HeldNotices implements Notices {
  private final List<Consumer<Notices>> held = new ArrayList<>();
  private Optional<ColumnNames> columns = Optional.empty();

  @Override
  public void say(String message) {
    held.add(notices -> notices.say(message));
  }

  @Override
  public void warn(String message) {
    held.add(notices -> notices.warn(message));
  }

  @Override
  public void columns(String table, List<String> names) {
    held.add(notices -> notices.columns(table, names));
    columns = columns.or(() -> Optional.of(new ColumnNames(table, names)));
  }

  /** Those of the first table that has told of its own. */
  Optional<ColumnNames> columns() {
    return columns;
  }

  public void passTo(Notices notices) {
    held.forEach(notice -> notice.accept(notices));
  }
}
