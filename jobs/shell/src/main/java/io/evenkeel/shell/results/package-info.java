/** The directory that keeps results from one run to the next. Start at {@link ResultDirectory}. */
package io.evenkeel.shell.results;
