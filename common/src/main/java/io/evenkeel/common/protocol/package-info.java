/** The master's {@link WorkerOrders}, and the worker's {@link WorkerReport} in return. */
package io.evenkeel.common.protocol;
