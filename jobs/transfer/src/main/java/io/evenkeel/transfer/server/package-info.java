/**
 * Sends byte ranges. Start at {@link WorkerDataServer}, which reads them and checks that their
 * files are unchanged.
 */
package io.evenkeel.transfer.server;
