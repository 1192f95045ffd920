/**
 * The job {@code nearest}. Start at {@link NearestJobType}, which builds its graph around a search.
 */
package io.evenkeel.matrix.nearest;
