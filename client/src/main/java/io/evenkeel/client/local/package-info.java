/** Runs jobs in the client's JVM. Start at {@link LocalExecutor}. */
package io.evenkeel.client.local;
