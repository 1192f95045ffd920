package io.evenkeel.common.work;

/** Computes rows of a product. A unit is a row. */
public record StripeWork(Product product) implements Work {}
