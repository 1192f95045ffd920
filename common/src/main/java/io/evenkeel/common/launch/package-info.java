/** How a master's or a worker's process starts and exits. Start at {@link ContainerMain}. */
package io.evenkeel.common.launch;
