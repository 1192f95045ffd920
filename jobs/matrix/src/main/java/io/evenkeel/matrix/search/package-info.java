/**
 * The exact search behind {@code nearest} and {@code multiply --top-k}. Start at {@link
 * SearchBuilder}, which builds its operators. {@link FilterSelection} chooses a filter, {@link
 * SearchPlanner} divides the pairs among attempts, and {@link SearchRunner} takes an attempt's
 * pairs through the filter, panel by panel.
 */
@Internal
package io.evenkeel.matrix.search;

import io.evenkeel.common.Internal;
