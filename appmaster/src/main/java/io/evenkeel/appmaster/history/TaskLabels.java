package io.evenkeel.appmaster.history;

import io.evenkeel.common.job.Task;

/** Keeps users' text to a length that a history can afford many of. */
final class TaskLabels {
  private static final int MAX_LENGTH = 200;

  private TaskLabels() {}

  static String of(Task task) {
    return shortened(task.stage().work().describe(task.range()).orElseGet(task::id));
  }

  static String shortened(String text) {
    if (text.length() <= MAX_LENGTH) {
      return text;
    }
    boolean withinCharacter = Character.isLowSurrogate(text.charAt(MAX_LENGTH));
    return text.substring(0, withinCharacter ? MAX_LENGTH - 1 : MAX_LENGTH) + "…";
  }
}
