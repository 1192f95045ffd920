package io.evenkeel.common.work;

/**
 * Computes cells of a symmetric product. A unit is a cell. Its part is the block's bare entries and
 * then, unless it is on the diagonal, those of its mirror image.
 */
public record GramWork(Product product, GramGrid grid) implements Work {}
