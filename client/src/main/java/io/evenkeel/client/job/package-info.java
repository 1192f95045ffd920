/**
 * What the library does with a job wherever that runs. Start at {@link JobHandle}, and then {@link
 * JobExecutor}.
 */
package io.evenkeel.client.job;
