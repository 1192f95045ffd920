/**
 * The files that formats read and write: pinned inputs, working files in parts, and compression.
 * Start at {@link StoredBytes}.
 */
package io.evenkeel.formats.io;
