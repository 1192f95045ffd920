/** What a kind of job implements, and what it is given. Start at {@link JobType}. */
package io.evenkeel.common.job;
