package io.evenkeel.bench;

/** What one run of a benchmark has to work with. */
public record Trial(Checkout checkout, Scratch scratch, BenchOptions choices, Report report) {}
