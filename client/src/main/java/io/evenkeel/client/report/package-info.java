/**
 * What the command line prints or stores about jobs and applications. Start at {@link JobSummary}.
 */
package io.evenkeel.client.report;
