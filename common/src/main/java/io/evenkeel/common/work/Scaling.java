package io.evenkeel.common.work;

/** What the factors are divided by as they are read, which turns their product into cosines. */
public record Scaling(Lengths rowsOfA, Lengths columnsOfB) {
  public static final Scaling NONE = new Scaling(Lengths.NONE, Lengths.NONE);
}
