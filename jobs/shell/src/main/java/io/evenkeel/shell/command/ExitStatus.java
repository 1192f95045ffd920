package io.evenkeel.shell.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.TaskResult;
import org.jspecify.annotations.Nullable;

/**
 * How a program ended. A failure is a result like any other, so the scheduler does not try again.
 *
 * @param status as a shell reports it: 128 plus the number of a fatal signal
 * @param seconds of the last try
 * @param cause why it failed, with the remedy, if the status is not the program's own
 * @param workerDied whether it took its worker down, and so its output is lost
 * @param file what it did, if it was the command of a file
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ExitStatus(
    @JsonProperty("status") int status,
    @JsonProperty("timedOut") boolean timedOut,
    @JsonProperty("tries") int tries,
    @JsonProperty("seconds") double seconds,
    @JsonProperty("host") String host,
    @JsonProperty("cause") @Nullable String cause,
    @JsonProperty("workerDied") @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean workerDied,
    @JsonProperty("file") @Nullable FileOutcome file) {
  public static final TaskResult.Key<ExitStatus> KEY =
      new TaskResult.Key<>("exit", ExitStatus.class);

  /** The end of a failed command's standard error. */
  public static final TaskResult.Key<String> STDERR_TAIL =
      new TaskResult.Key<>("stderrTail", String.class);

  /** As the timeout program reports it. */
  public static final int TIMED_OUT = 124;

  /** Its input could not be fetched, or its output could not be taken. */
  public static final int BAD_FILE = 125;

  public static final int KILLED = 128 + 9;

  /**
   * What a rerun needs to know of a file's command.
   *
   * @param version as {@link RunOptions.Each#version}
   * @param outputStamp tells its output from anything else of that name. Null if it left none
   */
  public record FileOutcome(
      @JsonProperty("version") String version,
      @JsonProperty("inputBytes") long inputBytes,
      @JsonProperty("outputStamp") @Nullable String outputStamp) {
    public boolean hasOutput() {
      return outputStamp != null;
    }
  }

  public ExitStatus(int status, boolean timedOut, int tries, double seconds, String host) {
    this(status, timedOut, tries, seconds, host, null, false, null);
  }

  public boolean succeeded() {
    return status == 0 && !timedOut;
  }

  public ExitStatus failedFor(int otherStatus, String why) {
    return new ExitStatus(otherStatus, false, tries, seconds, host, why, false, file);
  }

  public ExitStatus withSeconds(double time) {
    return new ExitStatus(status, timedOut, tries, time, host, cause, workerDied, file);
  }

  public ExitStatus with(FileOutcome outcome) {
    return new ExitStatus(status, timedOut, tries, seconds, host, cause, workerDied, outcome);
  }

  /** Such as {@code status 3}. */
  public String inWords() {
    return timedOut ? "timed out" : "status " + status;
  }

  /** The line that ends the stored standard error of a command that has a {@link #cause}. */
  public byte[] causeAsLine() {
    return ("evenkeel: " + cause + "\n").getBytes(UTF_8);
  }

  public TaskResult toResult(long bytesRead, long bytesWritten) {
    TaskResult result = new TaskResult(bytesRead, bytesWritten).with(KEY, this).withTries(tries);
    return succeeded()
        ? result
        : result.withError(
            cause != null ? cause : timedOut ? "It timed out." : "Status " + status + ".");
  }
}
