/**
 * Export and the HTTP and FTP gateway. Start at {@link ExportJobType}, which starts their parts in
 * the master and the workers. The client's end of an export is in {@code export}.
 */
package io.evenkeel.transfer;
