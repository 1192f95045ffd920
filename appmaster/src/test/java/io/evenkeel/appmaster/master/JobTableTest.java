package io.evenkeel.appmaster.master;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.appmaster.journal.JournalState;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.job.FailedItem;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JobTableTest {
  /** Nearly all its text is in its details. */
  private static final FailedItem ITEM =
      new FailedItem("a", "status 1", "", 1, Map.of("command", "x".repeat(100_000)));

  private final JobTable jobs = new JobTable();

  @Test
  void onlyTheJobsThatEndedLastKeepTheirFailedItems() {
    CompletableFuture<JobStatus> longest = new CompletableFuture<>();
    jobs.add(JobStatus.waitingForMaster("job0"), longest);
    for (int i = 1; i < 10; i++) {
      JobStatus ending = failed("job" + i);
      jobs.add(ending, CompletableFuture.completedFuture(ending));
      jobs.limitFailedItems();
    }
    longest.complete(failed("job0"));
    jobs.limitFailedItems();

    List<JobStatus> endings =
        IntStream.range(0, 10).mapToObj(i -> jobs.get("job" + i).ending.join()).toList();
    assertThat(endings)
        .allSatisfy(job -> assertThat(job.statistics()).containsEntry("commandsFailed", 50L))
        .filteredOn(job -> !job.failedItems().isEmpty())
        .extracting(JobStatus::id)
        .containsExactly("job0", "job8", "job9");
  }

  @Test
  void aLongJobThatHasJustEndedIsNotTheFirstToBeForgotten() {
    CompletableFuture<JobStatus> longest = new CompletableFuture<>();
    jobs.add(JobStatus.waitingForMaster("long"), longest);
    for (int i = 0; i < JournalState.ENDED_JOBS_KEPT; i++) {
      JobStatus ending = failed("short" + i);
      jobs.add(ending, CompletableFuture.completedFuture(ending));
    }
    longest.complete(failedAfter("long", 3600));

    jobs.add(JobStatus.waitingForMaster("next"), new CompletableFuture<>());

    assertThat(Stream.of("long", "short0", "short1", "next").filter(jobs::has))
        .containsExactly("long", "short1", "next");
  }

  private static JobStatus failed(String id) {
    return failedAfter(id, 0);
  }

  private static JobStatus failedAfter(String id, double seconds) {
    return new JobStatus(
        id,
        id,
        "",
        JobState.FAILED,
        0,
        0,
        seconds,
        null,
        0,
        0,
        Map.of("commandsFailed", 50L),
        List.of(),
        null,
        null,
        List.of(),
        Collections.nCopies(50, ITEM));
  }
}
