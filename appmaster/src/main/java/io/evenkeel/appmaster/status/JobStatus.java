package io.evenkeel.appmaster.status;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.evenkeel.appmaster.balance.Entropy;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.job.FailedItem;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.job.KernelInfo;
import io.evenkeel.common.job.ProgressAmount;
import io.evenkeel.common.protocol.Failure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A job at one moment.
 *
 * @param startedEpochMillis when it was planned, or 0 if that is not known
 * @param seconds from planning until now, or until the job ended
 * @param secondsLeft at its pace so far, while it is running and has one
 * @param migrations tasks and parts of tasks that the policy moved to another worker
 * @param retries attempts that failed or were lost with their worker
 * @param statistics what this kind of job has to add, by JSON name
 * @param cleanUpWarning what went wrong in cleaning up after it, which does not change how it ended
 * @param warnings what the job found that the user may not have meant
 * @param failedItems the first of them; {@link #amount} counts them all
 */
public record JobStatus(
    @JsonProperty("id") String id,
    @JsonProperty("description") String description,
    @JsonProperty("policy") String policy,
    @JsonProperty("state") JobState state,
    @JsonProperty("progress") double progress,
    @JsonProperty("startedEpochMillis") long startedEpochMillis,
    @JsonProperty("seconds") double seconds,
    @JsonProperty("secondsLeft") @Nullable Double secondsLeft,
    @JsonProperty("migrations") long migrations,
    @JsonProperty("retries") long retries,
    @JsonProperty("figures") Map<String, Long> statistics,
    @JsonProperty("workers") List<WorkerCounters> workers,
    @JsonProperty("failure") @Nullable Failure failure,
    @JsonProperty("warning") @Nullable String cleanUpWarning,
    @JsonProperty("warnings") @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> warnings,
    @JsonProperty("failedItems") @JsonSetter(nulls = Nulls.AS_EMPTY) List<FailedItem> failedItems) {
  /** The statistic for work that was thrown away, in thousandths of the job's own work. */
  public static final String DISCARDED_PER_MILLE = "discardedPerMille";

  /** The statistic for speculative attempts. */
  public static final String BACKUPS = "backups";

  public JobStatus {
    warnings = List.copyOf(warnings);
    failedItems = FailedItem.listed(failedItems);
    statistics = Collections.unmodifiableMap(new TreeMap<>(statistics));
    workers = List.copyOf(workers);
  }

  /** A job that failed before any master had planned it. */
  public static JobStatus neverStarted(String id, Failure cause) {
    return unscheduled(id, JobState.FAILED, cause);
  }

  /** A job that no master can be asked about yet. */
  public static JobStatus waitingForMaster(String id) {
    return unscheduled(id, JobState.WAITING, null);
  }

  public ProgressAmount amount() {
    return ProgressAmount.of(statistics, progress);
  }

  /** What is done and what has failed, in a phrase. */
  public String progressInWords() {
    long tasks = workers.stream().mapToLong(WorkerCounters::tasks).sum();
    return JobTypes.all().stream()
        .flatMap(type -> type.describeProgress(statistics).stream())
        .findFirst()
        .orElse(Quantities.count(tasks, "task") + " done");
  }

  /** What its summary says of discarded work, and what its kind of job adds to that. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    long discarded = statistics.getOrDefault(DISCARDED_PER_MILLE, 0L);
    if (discarded > 0) {
      notes.add(
          String.format(
              Locale.ROOT, "%.1f%% of the work was discarded and done again.", discarded / 10.0));
    }
    String kernels =
        workers.stream()
            .map(WorkerCounters::kernel)
            .filter(Objects::nonNull)
            .map(KernelInfo::name)
            .distinct()
            .collect(Collectors.joining("; "));
    JobTypes.all().forEach(type -> notes.addAll(type.summary(statistics, kernels)));
    return notes;
  }

  /** How evenly its workers were busy, those that have left included. */
  public Entropy balance() {
    return Entropy.of(workers.stream().mapToDouble(WorkerCounters::busySeconds).toArray());
  }

  /** The sentence that reports it, once it has succeeded. */
  public String successMessage() {
    return "%s succeeded in %s, at %s."
        .formatted(description, Quantities.seconds(seconds), amount().rate(seconds));
  }

  public JobStatus endedAs(JobState ending, Failure cause) {
    return copy(ending, null, workers, cause, cleanUpWarning, failedItems);
  }

  public JobStatus withCleanUpWarning(String text) {
    return copy(state, secondsLeft, workers, failure, text, failedItems);
  }

  public JobStatus withoutWorkers() {
    return copy(state, secondsLeft, List.of(), failure, cleanUpWarning, failedItems);
  }

  public JobStatus withoutFailedItems() {
    return copy(state, secondsLeft, workers, failure, cleanUpWarning, List.of());
  }

  private JobStatus copy(
      JobState state,
      @Nullable Double secondsLeft,
      List<WorkerCounters> workers,
      @Nullable Failure failure,
      @Nullable String cleanUpWarning,
      List<FailedItem> failedItems) {
    return new JobStatus(
        id,
        description,
        policy,
        state,
        state == this.state ? progress : state.limitProgress(progress),
        startedEpochMillis,
        seconds,
        secondsLeft,
        migrations,
        retries,
        statistics,
        workers,
        failure,
        cleanUpWarning,
        warnings,
        failedItems);
  }

  private static JobStatus unscheduled(String id, JobState state, @Nullable Failure cause) {

    return new JobStatus(
        id, id, "", state, 0, 0, 0, null, 0, 0, Map.of(), List.of(), cause, null, List.of(),
        List.of());
  }
}
