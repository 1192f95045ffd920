/**
 * What the algorithms for a product share: the {@link ProductSpec} to compute, the limits of the
 * workers, and the {@link Algorithm} interface, which is where to start.
 */
package io.evenkeel.matrix.product;
