/**
 * Writes an export's files to the local disk. Start at {@link DiskWriter}. Bytes go to a {@link
 * PartFile}, which the {@link GroupCommitter} forces, records in the manifest and renames into
 * place.
 */
package io.evenkeel.client.export.output;
