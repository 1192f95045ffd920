/** Runs the real scheduler over simulated workers, in virtual time. Start at {@link Simulation}. */
package io.evenkeel.appmaster.simulate;
