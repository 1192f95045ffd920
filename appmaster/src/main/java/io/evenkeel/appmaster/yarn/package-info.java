/** Runs the master under YARN, and keeps its workers. Start at {@link AppMaster}. */
package io.evenkeel.appmaster.yarn;
