/** Admits, plans and recovers jobs, and answers clients. Start at {@link JobManager}. */
package io.evenkeel.appmaster.master;
