package io.evenkeel.matrix.testing;

import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.RunningAttempt;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjDoubleConsumer;

/** An attempt whose test plays the master each time that the runner reports progress. */
public final class ScriptedAttempt implements RunningAttempt {
  private final String id;
  private final ObjDoubleConsumer<ScriptedAttempt> script;
  private final List<Double> reports = new ArrayList<>();
  private Range range;
  private boolean sealed;

  public ScriptedAttempt(String id, Range range, ObjDoubleConsumer<ScriptedAttempt> script) {
    this.id = id;
    this.range = range;
    this.script = script;
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public Range range() {
    return range;
  }

  @Override
  public void progress(double fraction) {
    reports.add(fraction);
    script.accept(this, fraction);
  }

  @Override
  public Range seal() {
    sealed = true;
    return range;
  }

  @Override
  public void enter(Phase phase) {}

  boolean sealed() {
    return sealed;
  }

  public List<Double> reports() {
    return reports;
  }

  /** Takes away the last unit, if the runner still allows that. */
  public void shrink() {
    if (!sealed && range.length() > 1) {
      range = new Range(range.from(), range.to() - 1);
    }
  }
}
