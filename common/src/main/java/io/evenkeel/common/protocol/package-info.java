/** The master's {@link Orders}, and the worker's {@link WorkerReport} in return. */
package io.evenkeel.common.protocol;
