package io.evenkeel.appmaster.chronicle;

import io.evenkeel.common.job.Task;

/** Keeps users' text to a length that a history can afford many of. */
final class Captions {
  private static final int LONGEST = 200;

  private Captions() {}

  static String of(Task task) {
    return shortened(task.stage().work().describe(task.range()).orElseGet(task::id));
  }

  static String shortened(String text) {
    if (text.length() <= LONGEST) {
      return text;
    }
    boolean withinCharacter = Character.isLowSurrogate(text.charAt(LONGEST));
    return text.substring(0, withinCharacter ? LONGEST - 1 : LONGEST) + "…";
  }
}
