/**
 * Serves a directory through signed links. Start at {@link Gateway}, which assembles the master's
 * part. {@link HttpGateway} and {@link FtpGateway} decide each response. The {@link
 * DownloadManager} then redirects the client to a {@link WorkerDownloadServer}, or relays the bytes
 * through {@link ReadAhead} and {@link RelayFetcher}.
 */
package io.evenkeel.transfer.gateway;
