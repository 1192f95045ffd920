/** The worker's side of a run. Start at {@link CommandRunner}. */
package io.evenkeel.shell.runner;
