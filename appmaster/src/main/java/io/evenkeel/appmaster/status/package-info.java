/** Snapshots of jobs and workers, for clients. Start at {@link ApplicationStatus}. */
package io.evenkeel.appmaster.status;
