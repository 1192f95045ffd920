/**
 * Operators that take a matrix in binary to any format, or to another order or type. Start at
 * {@link Writing}. Each operator plans works, which run themselves on a worker.
 */
package io.evenkeel.matrix.write;
