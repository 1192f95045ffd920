/** The {@code run} command, as a kind of job. Start at {@link RunJobType}. */
package io.evenkeel.shell;
