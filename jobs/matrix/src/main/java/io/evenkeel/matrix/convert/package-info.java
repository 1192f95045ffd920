/**
 * The job {@code convert}, whose graph loads a matrix and writes it. Start at {@link
 * ConvertJobType}.
 */
package io.evenkeel.matrix.convert;
