/** The vector files of nearest-neighbour benchmarks. Start at {@link VecsFormat}. */
package io.evenkeel.formats.vecs;
