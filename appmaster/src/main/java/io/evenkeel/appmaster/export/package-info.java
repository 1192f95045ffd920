/**
 * The master's part in exports: it turns batches of byte ranges into tasks, and relays for a client
 * that cannot reach a worker. Start at {@link ExportJob}.
 */
package io.evenkeel.appmaster.export;
