package io.evenkeel.matrix.plan;

import io.evenkeel.matrix.work.TimeShares;

/**
 * The estimated cost of one attempt.
 *
 * @param fixedSeconds the part of {@code seconds} that fewer rows would not lessen
 * @param bytesRead with the gaps that are read through
 */
record PieceCost(double seconds, double fixedSeconds, double bytesRead, TimeShares shares) {}
