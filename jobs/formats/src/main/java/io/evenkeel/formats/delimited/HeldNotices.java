package io.evenkeel.formats.delimited;

import io.evenkeel.formats.spi.Notices;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Keeps what a trial has to say, until it is known to be the one that counts. */
final class HeldNotices implements Notices {
  private final List<Consumer<Notices>> held = new ArrayList<>();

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
  }

  void passTo(Notices notices) {
    held.forEach(notice -> notice.accept(notices));
  }
}
