/**
 * Parses a command line, and owns the console and the signals. Start at {@link CommandDispatcher}.
 */
package io.evenkeel.client.cli;
