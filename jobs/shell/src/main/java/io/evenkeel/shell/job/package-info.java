/** The master's side of a run. Start at {@link RunJob}. */
package io.evenkeel.shell.job;
