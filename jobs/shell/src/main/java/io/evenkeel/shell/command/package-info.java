/** A file of shell commands, and what a worker is told of each. Start at {@link TaskFile}. */
package io.evenkeel.shell.command;
