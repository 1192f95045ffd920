/**
 * The worker's end of exports and downloads: it reads byte ranges, checks that their files are
 * unchanged, and sends them. Start at {@link WorkerDataServer}.
 */
package io.evenkeel.container.export;
