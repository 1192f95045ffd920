/**
 * An export on the master, where batches of byte ranges become tasks. Start at {@link ExportJob}.
 */
package io.evenkeel.transfer.job;
