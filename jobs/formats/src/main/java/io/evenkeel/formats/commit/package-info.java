/** Joins part files into an output, whole or not at all. Start at {@link PartedOutput}. */
package io.evenkeel.formats.commit;
