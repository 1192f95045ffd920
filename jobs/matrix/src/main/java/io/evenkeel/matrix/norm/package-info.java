/**
 * The Euclidean norms of a factor's rows or columns, which turn dot products into cosines. Start at
 * {@link NormOperator}.
 */
package io.evenkeel.matrix.norm;
