/**
 * The best entries of a dense product with a short inner dimension, found while each tile is in the
 * cache. {@link TopKAlgorithm} plans the search, and {@link TopKRunner} runs it.
 */
package io.evenkeel.matrix.topk;
