package io.evenkeel.appmaster.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.appmaster.FakeJobType;
import io.evenkeel.appmaster.schedule.CompletedTask;
import io.evenkeel.appmaster.schedule.RecoveredState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.settings.WorkerShape;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.protocol.NSQuotaExceededException;
import org.apache.hadoop.hdfs.server.namenode.SafeModeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileJournalTest {
  private static final String JOB = "job_00000000000a";

  private static final RetryPolicy RETRY = new RetryPolicy(Duration.ofMinutes(1));

  private final File directory;
  private final FileSystem fileSystem;

  FileJournalTest(@TempDir File directory) throws IOException {
    this.directory = directory;
    this.fileSystem = new NonForkingFileSystem();
  }

  @Test
  void replaysWhatWasAppended() throws IOException {
    append(
        open(1, 1 << 20),
        submitted(JOB),
        completed(0),
        new JournalEntry.Scaled(5),
        completed(1),
        new JournalEntry.Committing(JOB));

    JournalState replay = read();

    assertThat(replay.workers()).hasValue(5);
    assertThat(replay.jobs().get(0).submitted()).isEqualTo(submitted(JOB));
    assertThat(replay.jobs().get(0).recoveredState(3000))
        .isEqualTo(
            new RecoveredState(
                2, List.of(completed(0).completion(), completed(1).completion()), true));
  }

  @Test
  void dropsALastLineThatIsTornAtAnyByte() throws IOException {
    append(open(1, 1 << 20), submitted(JOB), new JournalEntry.Scaled(5));
    java.nio.file.Path file = journalFiles().get(0).toPath();
    String whole = Files.readString(file);

    for (int length = whole.indexOf('\n') + 1; length < whole.length(); length++) {
      Files.writeString(file, whole.substring(0, length));
      assertThat(read().entries().toList()).containsExactly(submitted(JOB));
    }

    append(open(2, 1 << 20), completed(0));
    assertThat(read().entries().toList()).containsExactly(submitted(JOB), completed(0));
  }

  @Test
  void rollsOverIntoOneFileThatForgetsWhatNoLongerMatters() throws IOException {
    Journal journal = open(1, 0);
    append(journal, submitted(JOB), completed(0));

    for (int workers = 1; workers <= 50; workers++) {
      append(journal, new JournalEntry.Scaled(workers));
    }

    assertThat(journalFiles()).hasSize(1);
    assertThat(Files.readAllLines(journalFiles().get(0).toPath())).hasSizeLessThan(25);
    assertThat(read().entries().toList())
        .containsExactly(new JournalEntry.Scaled(50), submitted(JOB), completed(0));
  }

  @Test
  void remembersRunningJobsAndOnlyTheLatestThatEnded() throws IOException {
    Journal journal = open(1, 1 << 20);
    append(journal, submitted(JOB));
    for (int number = 0; number < JournalState.ENDED_JOBS_KEPT + 5; number++) {
      String id = JobSubmission.newId(new SplittableRandom(number));
      append(
          journal,
          submitted(id),
          new JournalEntry.Ended(JobStatus.neverStarted(id, Failure.fatal("No."))));
    }

    assertThat(read().jobs()).hasSize(JournalState.ENDED_JOBS_KEPT + 1);
    assertThat(read().jobs().get(0).ending()).isEmpty();
  }

  @Test
  void aNewMasterKeepsTheOrderInWhichJobsEnded() throws IOException {
    String later = JobSubmission.newId(new SplittableRandom(1));
    List<JournalEntry> endings =
        Stream.of(later, JOB)
            .<JournalEntry>map(
                id -> new JournalEntry.Ended(JobStatus.neverStarted(id, Failure.fatal("No."))))
            .toList();
    Journal journal = open(fileSystem, 1, 1 << 20, Runnable::run);
    append(journal, submitted(JOB), submitted(later), endings.get(0), endings.get(1));

    append(open(fileSystem, 2, 1 << 20, Runnable::run), new JournalEntry.Scaled(1));

    assertThat(read().entries().filter(JournalEntry.Ended.class::isInstance))
        .containsExactlyElementsOf(endings);
  }

  @Test
  void makesUpForAFailedWriteWithTheNext() throws IOException {
    FaultyFileSystem faulty = new FaultyFileSystem(fileSystem, true);
    Journal journal = open(faulty, 1, 1 << 20, Runnable::run);
    failCalls(faulty, 1, new NSQuotaExceededException("The quota is exceeded"));
    assertThatThrownBy(() -> append(journal, submitted(JOB)))
        .hasMessageContaining("Cannot write the journal");

    append(journal, completed(0));

    assertThat(read().entries().toList()).containsExactly(submitted(JOB), completed(0));
  }

  @Test
  void waitsOutSafeMode() throws IOException {
    FaultyFileSystem faulty = new FaultyFileSystem(fileSystem, true);
    Journal journal = open(faulty, 1, 1 << 20, Runnable::run);
    failCalls(faulty, 2, new SafeModeException("Name node is in safe mode"));

    append(journal, submitted(JOB), completed(0));

    assertThat(read().entries().toList()).containsExactly(submitted(JOB), completed(0));
  }

  @Test
  void isDurableWhereNothingIsStoredBeforeAFileIsClosed() throws IOException {
    Journal journal = open(new FaultyFileSystem(fileSystem, false), 1, 256 << 10, Runnable::run);
    List<JournalEntry> appended = new ArrayList<>();

    for (int unit = -1; unit < 20; unit++) {
      JournalEntry entry = unit < 0 ? submitted(JOB) : completed(unit);
      append(journal, entry);
      appended.add(entry);

      assertThat(read().entries().toList()).isEqualTo(appended);
      assertThat(journalFiles()).hasSizeLessThan(8);
    }
  }

  @Test
  void writesTheEntriesThatAreWaitingAtOnce() throws IOException {
    List<Runnable> writes = new ArrayList<>();
    Journal journal = open(new FaultyFileSystem(fileSystem, false), 1, 1 << 20, writes::add);
    List<CompletableFuture<Void>> appends =
        Stream.of(submitted(JOB), completed(0), completed(1)).map(journal::append).toList();
    assertThat(appends).noneMatch(CompletableFuture::isDone);

    writes.forEach(Runnable::run);

    assertThat(appends).allSatisfy(append -> assertThat(append).isCompleted());
    assertThat(journalFiles()).hasSize(1);
  }

  /** The first master is paused before each of its calls in turn, while the second takes over. */
  @ParameterizedTest
  @CsvSource({"true, 0", "true, 1000000", "false, 0", "false, 1000000"})
  void aStaleMasterAcknowledgesNothingThatItsSuccessorLacks(boolean flushes, long rollBytes)
      throws IOException {
    for (int pausedAt = 0; ; pausedAt++) {
      FileUtil.fullyDeleteContents(directory);
      FaultyFileSystem faulty = new FaultyFileSystem(fileSystem, flushes);
      FileJournal stale = open(faulty, 1, rollBytes, Runnable::run);
      append(stale, submitted(JOB));
      List<FileJournal> successor = new ArrayList<>();
      AtomicInteger calls = new AtomicInteger(pausedAt);
      faulty.beforeCall =
          () -> {
            if (calls.getAndDecrement() == 0) {
              successor.add(open(2, 1 << 20));
              append(successor.get(0), new JournalEntry.Scaled(7));
            }
          };

      List<JournalEntry> acknowledged = new ArrayList<>();
      for (int unit = 0; unit < 3; unit++) {
        CompletableFuture<Void> append = stale.append(completed(unit));
        assertThat(append).isNotCompletedExceptionally();
        if (append.isDone()) {
          acknowledged.add(completed(unit));
        }
      }

      if (successor.isEmpty()) {
        assertThat(acknowledged).hasSize(3);
        return;
      }
      List<JournalEntry> inherited = successor.get(0).recovered().entries().toList();
      assertThat(inherited).contains(submitted(JOB)).containsAll(acknowledged);
      assertThat(stale.fenced().getNow(null)).isInstanceOf(MasterLock.LostException.class);
      assertThat(read().entries().toList())
          .startsWith(new JournalEntry.Scaled(7))
          .containsAll(inherited);
      assertThat(read().entries().toList()).hasSize(inherited.size() + 1);
    }
  }

  @Test
  void aMasterThatStartsAfterItsSuccessorGivesUp() throws IOException {
    Journal successor = open(2, 1 << 20);

    assertThatThrownBy(() -> open(1, 1 << 20)).isInstanceOf(MasterLock.LostException.class);

    assertThat(successor.append(submitted(JOB))).isCompleted();
  }

  @Test
  void refusesAnotherFormatVersion() throws IOException {
    Files.writeString(new File(directory, "1.jsonl").toPath(), "{\"version\":99,\"content\":{}}\n");

    assertThatThrownBy(this::read)
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("format version 99");
  }

  private FileJournal open(int masterAttempt, long rollBytes) throws IOException {
    return open(new FaultyFileSystem(fileSystem, true), masterAttempt, rollBytes, Runnable::run);
  }

  private FileJournal open(FileSystem store, int masterAttempt, long rollBytes, Executor writer)
      throws IOException {
    MasterLock lock = MasterLock.acquire(store, new Path(directory.toURI()), masterAttempt, RETRY);
    return new FileJournal(lock, RETRY, rollBytes, writer);
  }

  private static void failCalls(FaultyFileSystem store, int count, IOException fault) {
    AtomicInteger left = new AtomicInteger(count);
    store.beforeCall =
        () -> {
          if (left.getAndDecrement() > 0) {
            throw fault;
          }
        };
  }

  private List<File> journalFiles() {
    return List.of(directory.listFiles((parent, name) -> !name.endsWith(".lock")));
  }

  private JournalState read() throws IOException {
    return FileJournal.read(fileSystem, new Path(directory.toURI()));
  }

  private static void append(Journal journal, JournalEntry... entries) {
    Stream.of(entries).forEach(entry -> journal.append(entry).join());
  }

  private static JournalEntry.Submitted submitted(String id) {
    var request = new FakeJobType.Request(1);
    return new JournalEntry.Submitted(
        new JobSubmission(id, request, "paper", 0.9, 0, 0, 1, null),
        new WorkerShape(1, 1 << 30),
        2,
        1000);
  }

  private static JournalEntry.Completed completed(int unit) {
    AcceptedResult accepted =
        new AcceptedResult(
            "generate", new Range(unit, unit + 1L), "attempt_1_" + unit, new TaskResult(0, 72));
    return new JournalEntry.Completed(
        JOB, new CompletedTask(accepted, new WorkerIdentity("w", "host", null, null), 1));
  }
}
