package io.evenkeel.common.work;

/**
 * How a program ended. A failure is a result like any other, so the scheduler does not try again.
 *
 * @param status as a shell reports it: 128 plus the number of a fatal signal
 * @param seconds of the last try
 */
public record Exit(int status, boolean timedOut, int tries, double seconds, String host) {
  public boolean succeeded() {
    return status == 0 && !timedOut;
  }
}
