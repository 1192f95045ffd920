package io.evenkeel.matrix.search.filter;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * The most that a panel holds.
 *
 * @param entries for a sparse or sliced panel
 */
public record PanelSize(@JsonProperty("rows") int rows, @JsonProperty("entries") int entries) {}
