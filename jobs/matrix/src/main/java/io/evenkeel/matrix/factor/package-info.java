/**
 * The two sides of a product, and how a worker reads blocks of them. Start at {@link Factor} and
 * {@link FactorReader}.
 */
package io.evenkeel.matrix.factor;
