package io.evenkeel.common.work;

/** Writes random numbers. A unit is an entry, so that even one long row can be shared. */
public record GenerateWork(long seed, DenseResult result) implements Work {}
