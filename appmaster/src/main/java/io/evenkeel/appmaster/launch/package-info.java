/** The containers' commands, sizes and diagnostics. Start at {@link ContainerLaunch}. */
package io.evenkeel.appmaster.launch;
