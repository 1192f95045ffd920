/** The client's side of a run. Start at {@link RunDriver}. */
package io.evenkeel.shell.driver;
