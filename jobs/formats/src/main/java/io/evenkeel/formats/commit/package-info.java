/** Joins part files into an output, whole or not at all. Start at {@link PendingOutput}. */
package io.evenkeel.formats.commit;
