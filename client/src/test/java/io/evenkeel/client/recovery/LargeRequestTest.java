package io.evenkeel.client.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.appmaster.journal.FileJournal;
import io.evenkeel.appmaster.journal.Journal;
import io.evenkeel.appmaster.journal.JournalEntry;
import io.evenkeel.appmaster.journal.LargeRequestStore;
import io.evenkeel.appmaster.journal.MasterLock;
import io.evenkeel.appmaster.master.SameReleaseRecovery;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.staging.StagingDirectory;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.text.TextFile;
import io.evenkeel.formats.text.TextSource;
import io.evenkeel.matrix.convert.ConvertRequest;
import io.evenkeel.matrix.testing.Driver;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A request of many parts travels as a reference to a file. */
class LargeRequestTest {
  private static final String JOB = "job_0123456789ab";

  private final LargeRequestStore requests = new LargeRequestStore(Driver.FILES);
  @TempDir Path directory;
  private StagingDirectory staging;

  @BeforeEach
  void stage() throws IOException {
    staging = new StagingDirectory(Driver.FILES, directory.resolve("staging").toUri());
    staging.fileSystem().mkdirs(staging.journal());
  }

  @Test
  void aSmallOneNeedsNoFile() throws IOException {
    JobSubmission job = convert(10);

    assertThat(requests.offload(job, staging)).isSameAs(job);
    assertThat(directory.resolve("staging").toFile().list()).containsExactly("journal");
  }

  @Test
  void aSubmissionIsAsShortForManyPartsAsForFew() throws IOException {
    int few = Json.write(requests.offload(convert(200), staging)).length;
    JobSubmission many = convert(20_000);
    JobSubmission sent = requests.offload(many, staging);

    assertThat(Json.write(many).length).isGreaterThan(14 << 20);
    // A hundred times the length takes two more digits to state.
    assertThat(Json.write(sent).length).isEqualTo(few + 2).isLessThan(1000);
    assertThat(sent.request().paths()).containsExactly(URI.create("hdfs://cluster/"));
    assertThat(requests.load(Json.read(Json.write(sent), JobSubmission.class).request()))
        .isEqualTo(many.request());
  }

  @Test
  void aMasterRefusesOneThatItHasNoRoomFor() throws IOException {
    JobRequest sent = requests.offload(convert(2000), staging).request();

    LargeRequestStore.checkRoom(sent, 64 << 20);
    assertThatThrownBy(() -> LargeRequestStore.checkRoom(sent, 4 << 20))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("evenkeel.master.memory");
  }

  @Test
  void itsJobIsPlannedAgainFromTheJournal() throws IOException {
    journal()
        .append(
            new JournalEntry.Submitted(requests.offload(convert(200), staging), Driver.SMALL, 2, 0))
        .join();

    assertThat(settle().statistics()).containsEntry("columns", 2L);
  }

  @Test
  void itsJobsEndingOutlivesItsFile() throws IOException {
    JobSubmission sent = requests.offload(convert(200), staging);
    JobStatus ending = JobStatus.neverStarted(JOB, Failure.fatal("The job was cancelled."));
    Journal journal = journal();
    journal.append(new JournalEntry.Submitted(sent, Driver.SMALL, 2, 0)).join();
    journal.append(new JournalEntry.Ended(ending)).join();
    requests.delete(sent.request());

    assertThat(directory.resolve("staging").toFile().list()).containsExactly("journal");
    assertThat(settle()).isEqualTo(ending);
  }

  private Journal journal() throws IOException {
    RetryPolicy retry = Driver.FILES.retryPolicy();
    MasterLock lock = MasterLock.acquire(staging.fileSystem(), staging.journal(), 1, retry);
    return new FileJournal(lock, retry, 1 << 20, Runnable::run);
  }

  private JobStatus settle() throws IOException {
    Failure killed = Failure.fatal("The application was killed.");
    return new SameReleaseRecovery(Driver.FILES, staging).endJob(JOB, killed).orElseThrow();
  }

  /** Of parts with paths of 313 bytes. */
  private JobSubmission convert(int parts) throws IOException {
    TextSource table =
        (TextSource) Driver.source(Files.writeString(directory.resolve("a.csv"), "1,2\n"));
    String path = "hdfs://cluster/" + "p".repeat(298);
    TextFile part = new TextFile(new PinnedFile(URI.create(path), 1, 4, 1), path, false, 0);
    TextSource source =
        new TextSource("a", Collections.nCopies(parts, part), table.syntax(), table.shape(), false);
    OutputSpec output = new OutputSpec(directory.resolve("a.npy").toUri(), false);
    return new JobSubmission(
        JOB,
        new ConvertRequest(source, ElementType.FLOAT64, output),
        "entropy",
        0.98,
        0,
        0,
        1,
        null);
  }
}
