/**
 * Sends byte ranges. Start at {@link WorkerDataServer}, which reads them and checks that their
 * files are unchanged. {@link MasterDataServer} relays for a client that cannot reach a worker.
 */
package io.evenkeel.transfer.server;
