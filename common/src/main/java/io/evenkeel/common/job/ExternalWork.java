package io.evenkeel.common.job;

/**
 * Work that runs a user's program, which may take its worker down with it. Such a death counts
 * against neither the application nor any other job. A task that is to blame for it ends with a
 * failed result, and its job goes on.
 */
public interface ExternalWork extends Work {
  /**
   * How a task killed its worker.
   *
   * @param cause whole sentences, with the remedy
   * @param seconds how long the task's last attempt ran
   */
  record WorkerDeath(String cause, int attempts, double seconds, String host) {}

  /** The result that the master accepts in place of the one that no worker lived to report. */
  TaskResult failedResult(WorkerDeath death);
}
