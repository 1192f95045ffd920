package io.evenkeel.common.protocol;

import io.evenkeel.common.work.Range;
import io.evenkeel.common.work.Work;

/**
 * The master's wish for one attempt.
 *
 * @param range a lower end than before asks the worker to give up the last units
 * @param recalled asks the worker to give the attempt back unless it has started
 * @param slowdown above 1, asks the worker to take this many times as long, as a drill
 */
public record Order(
    String attemptId,
    String job,
    String stage,
    Work work,
    Range range,
    boolean recalled,
    double slowdown) {}
