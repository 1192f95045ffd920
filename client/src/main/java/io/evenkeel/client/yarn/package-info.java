/** Runs jobs on YARN. Start at {@link PerJobExecutor}, and then {@link ApplicationClient}. */
package io.evenkeel.client.yarn;
