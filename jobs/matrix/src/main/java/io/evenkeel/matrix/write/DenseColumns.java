package io.evenkeel.matrix.write;

import java.util.List;

/**
 * What the inputs tell of a dense output's columns, before they are read.
 *
 * @param names from an input's header, or empty
 * @param countIsKnown if not, their number is an estimate until the matrix is there
 */
public record DenseColumns(List<String> names, boolean countIsKnown) {}
