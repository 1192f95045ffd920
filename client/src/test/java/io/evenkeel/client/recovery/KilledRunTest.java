package io.evenkeel.client.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.appmaster.balance.TransferWeights;
import io.evenkeel.appmaster.journal.FileJournal;
import io.evenkeel.appmaster.journal.Journal;
import io.evenkeel.appmaster.journal.JournalEntry;
import io.evenkeel.appmaster.journal.JournalState;
import io.evenkeel.appmaster.journal.MasterLock;
import io.evenkeel.appmaster.master.JobManager;
import io.evenkeel.appmaster.master.OfflineRecovery;
import io.evenkeel.appmaster.schedule.CompletedTask;
import io.evenkeel.appmaster.schedule.Scheduler;
import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.client.Main;
import io.evenkeel.client.cli.Interruption;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.service.EventLoop;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.common.staging.StagingDirectory;
import io.evenkeel.shell.command.ExitStatus;
import io.evenkeel.shell.command.RunOptions;
import io.evenkeel.shell.job.RunRequest;
import io.evenkeel.shell.results.ResultDirectory;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationReportResponse;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.ipc.YarnRPC;
import org.apache.hadoop.yarn.util.Records;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A run whose client and application were both killed. Its first command's result was in the
 * journal, but had not been published.
 */
class KilledRunTest {
  private static final String APPLICATION = "application_1767225600000_0001";
  private static final String JOB = "job_0123456789ab";
  private static final FileSystems FILES = new FileSystems(new Configuration(false));
  private static final WorkerShape SHAPE = new WorkerShape(1, 1L << 30);
  private static final JournalEntry CANCELLED =
      new JournalEntry.Ended(
          JobStatus.waitingForMaster(JOB).endedAs(JobState.CANCELLED, Failure.fatal("Cancelled.")));

  @TempDir Path directory;
  private Server resourceManager;
  private StagingDirectory staging;
  private ResultDirectory results;
  private Path firstOutput;

  @BeforeEach
  void start() throws IOException {
    Configuration configuration = new Configuration();
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    resourceManager =
        YarnRPC.create(configuration)
            .getServer(
                ApplicationClientProtocol.class, reportsAKill(), anyPort, configuration, null, 1);
    resourceManager.start();
    staging = new StagingDirectory(FILES, directory.resolve("staging/" + APPLICATION).toUri());
    results = new ResultDirectory(FILES, directory.resolve("results").toUri());
  }

  @AfterEach
  void stop() {
    resourceManager.stop();
  }

  @Test
  void aRerunSkipsWhatTheJournalHolds() throws IOException {
    leaveKilledRunIn(results);

    assertThatARerunSkipsTheFirstCommand();
    OfflineRecovery.open(FILES, staging).discardAll();
    assertThat(firstOutput).hasContent("from the killed run");
  }

  @Test
  void alsoIfResultsCameThroughTheStagingArea() throws IOException {
    URI remote = directory.resolve("staging/run-" + JOB).toUri();
    Process client = new ProcessBuilder("true").start().onExit().join();
    results.claim(JOB, client.pid() + "@" + NetUtils.getLocalHostname().replaceAll("/.*", ""));
    results.setRemote(JOB, remote);
    leaveKilledRunIn(new ResultDirectory(FILES, remote));

    assertThatARerunSkipsTheFirstCommand();
    assertThat(Path.of(remote)).doesNotExist();
  }

  @Test
  void alsoIfAnotherClientHasRemovedTheApplicationsFiles() throws IOException {
    leaveKilledRunIn(results);
    OfflineRecovery.open(FILES, staging).discardAll();
    staging.delete();

    assertThatARerunSkipsTheFirstCommand();
  }

  @Test
  void alsoIfTheRunWasCancelledJustBeforeTheKill() throws IOException {
    leaveKilledRunIn(results).append(CANCELLED).join();

    assertThatARerunSkipsTheFirstCommand();
  }

  @Test
  void aNewMasterPublishesTheResultsOfARunThatWasCancelledButNotCleanedUp() throws IOException {
    leaveKilledRunIn(results).append(CANCELLED).join();

    FileJournal journal = journal(2);
    try (EventLoop loop = new EventLoop()) {
      var setup = Scheduler.Setup.live(1, 2, Duration.ofDays(1), TransferWeights.even(), loop);
      Scheduler scheduler = new Scheduler(new RecoveryTest.NoWorkers(), setup);
      JobManager master = new JobManager(scheduler, loop, SHAPE, journal, FILES, Runnable::run);
      loop.start(master::step);
      loop.await(master.recover(journal.recovered(), id -> Optional.empty()));
      assertThat(loop.await(master.ending(JOB)).state()).isEqualTo(JobState.CANCELLED);
    }

    assertThat(firstOutput).hasContent("from the killed run");
    journal.append(new JournalEntry.Scaled(1)).join();
    JournalState next = FileJournal.read(staging.fileSystem(), staging.journal());
    assertThat(next.jobs().get(0).recoveredState(0).completions()).isEmpty();
  }

  private void assertThatARerunSkipsTheFirstCommand() {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream out = new PrintStream(printed, true, UTF_8);
    String[] line = {
      "run",
      directory.resolve("tasks").toString(),
      "--results=" + results.uri(),
      "--local",
      "--workers=1",
      "--staging-dir=" + directory.resolve("staging").toUri(),
      "-Dyarn.resourcemanager.address=127.0.0.1:" + resourceManager.getPort()
    };

    assertThat(Main.run(line, out, out, new Interruption())).as("%s", printed).isZero();
    assertThat(directory.resolve("ran")).hasContent("second");
    assertThat(firstOutput).hasContent("from the killed run");
    assertThat(directory.resolve("results/.evenkeel/runs")).isEmptyDirectory();
  }

  private Journal leaveKilledRunIn(ResultDirectory target) throws IOException {
    byte[] tasks =
        "echo first >> %s\necho second >> %<s\n"
            .formatted(directory.resolve("ran"))
            .getBytes(UTF_8);
    Files.write(directory.resolve("tasks"), tasks);
    RunOptions options = new RunOptions(target.uri(), JOB, 0, 0, List.of(), false);
    RunRequest request = RunRequest.of("tasks", tasks, new BitSet(), false, options, "results");
    firstOutput = directory.resolve("results/" + request.commands().get(0).id() + "/stdout");

    ExitStatus exit = new ExitStatus(0, false, 1, 0.1, "host");
    target.claim(JOB, APPLICATION);
    target.writeAttempt(
        JOB,
        "attempt_1_1",
        exit,
        name -> new ByteArrayInputStream("from the killed run".getBytes(UTF_8)));

    staging.fileSystem().mkdirs(staging.journal());
    Journal journal = journal(1);
    JobSubmission submission = new JobSubmission(JOB, request, "entropy", 0.98, 0, 0, 1, null);
    journal.append(new JournalEntry.Submitted(submission, SHAPE, 1, 0)).join();
    AcceptedResult accepted =
        new AcceptedResult(
            "line-0000001",
            new Range(0, 1),
            "attempt_1_1",
            new TaskResult(0, 38).with(ExitStatus.KEY, exit));
    WorkerIdentity worker = new WorkerIdentity("worker", "host", null, null);
    journal.append(new JournalEntry.Completed(JOB, new CompletedTask(accepted, worker, 1))).join();
    return journal;
  }

  private FileJournal journal(int attempt) throws IOException {
    MasterLock lock =
        MasterLock.acquire(staging.fileSystem(), staging.journal(), attempt, FILES.retryPolicy());
    return new FileJournal(lock, FILES.retryPolicy(), 1 << 20, Runnable::run);
  }

  private static Object reportsAKill() {
    ApplicationReport report = Records.newRecord(ApplicationReport.class);
    report.setApplicationId(ApplicationId.fromString(APPLICATION));
    report.setYarnApplicationState(YarnApplicationState.KILLED);
    report.setFinalApplicationStatus(FinalApplicationStatus.KILLED);
    return Proxy.newProxyInstance(
        KilledRunTest.class.getClassLoader(),
        new Class<?>[] {ApplicationClientProtocol.class},
        (proxy, method, arguments) -> GetApplicationReportResponse.newInstance(report));
  }
}
