/** The commands. Those that run a job go through {@link JobLauncher}. */
package io.evenkeel.client.command;
