/**
 * The general product of dense factors, tile by tile. {@link TiledPlanner} chooses the sizes,
 * {@link TiledAlgorithm} makes the tasks and {@link TiledRunner} runs them. The symmetric product
 * uses its prefetcher and its {@link FreivaldsCheck}.
 */
package io.evenkeel.matrix.dense;
