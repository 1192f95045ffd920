package io.evenkeel.transfer.export;

import static io.evenkeel.transfer.export.ExportRun.Outcome.FAILED;
import static io.evenkeel.transfer.export.ExportRun.Outcome.REFUSED;
import static io.evenkeel.transfer.export.ExportRun.Outcome.SUCCEEDED;
import static io.evenkeel.transfer.export.ExportRun.export;
import static io.evenkeel.transfer.export.ExportRun.intercepted;
import static io.evenkeel.transfer.export.Trees.contents;
import static io.evenkeel.transfer.export.Trees.names;
import static io.evenkeel.transfer.export.Trees.random;
import static io.evenkeel.transfer.export.Trees.write;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.json.Json;
import io.evenkeel.common.rpc.ByteSink;
import io.evenkeel.transfer.export.fetch.ExportCounters.Counter;
import io.evenkeel.transfer.protocol.SendReport;
import io.evenkeel.transfer.protocol.SendRequest;
import io.evenkeel.transfer.source.Crc;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Workers, sources and listings that misbehave in the middle of an export. */
@Timeout(60)
class FaultsTest {
  private static final int LENGTH = 20 << 20;

  @TempDir Path from;
  @TempDir Path to;
  private final AtomicBoolean once = new AtomicBoolean(true);

  @Test
  void aWorkerThatDiesMidRangeCostsNoByteTwice() throws IOException {
    Path source = random(from, "file", LENGTH, 1);
    InProcessJob.Interceptor dying =
        (workers, lease, request, answer) ->
            workers.send(
                lease,
                request,
                bytes -> {
                  if (bytes.remaining() > 1000 && once.getAndSet(false)) {
                    answer.write(ByteBuffer.allocate(1000));
                    throw new IOException("The worker died");
                  }
                  answer.write(bytes);
                });

    ExportRun toFile = intercepted(dying, source, to).expect(SUCCEEDED);
    once.set(true);
    ExportRun piped = intercepted(dying, source, "-").expect(SUCCEEDED);

    assertThat(toFile.job().retries()).isEqualTo(1);
    assertThat(toFile.count(Counter.BYTES)).isEqualTo(LENGTH);
    assertThat(contents(to)).isEqualTo(contents(from));
    assertThat(piped.job().retries()).isEqualTo(1);
    assertThat(Arrays.mismatch(piped.out().toByteArray(), Files.readAllBytes(source)))
        .isEqualTo(-1);
  }

  @Test
  void readFaultsOnOneWorkerSendTheFileToAnother() throws IOException {
    Path source = random(from, "file", LENGTH, 1);
    AtomicReference<String> faulty = new AtomicReference<>();

    ExportRun run =
        intercepted(
            (workers, lease, request, answer) -> {
              faulty.compareAndSet(null, lease.workerId());
              if (lease.workerId().equals(faulty.get())) {
                answerWithReadFault(request, answer);
              } else {
                workers.send(lease, request, answer);
              }
            },
            source,
            to,
            "-Devenkeel.export.bandwidth=16m");

    assertThat(run.expect(SUCCEEDED).job().retries()).isGreaterThan(1);
    assertThat(contents(to)).isEqualTo(contents(from));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aFileThatNoWorkerCanReadFailsAlone(int workerCount) throws IOException {
    random(from, "bad", LENGTH, 1);
    write(from, "good", "good");

    ExportRun run =
        intercepted(
            (workers, lease, request, answer) -> {
              if (request.ranges().get(0).file().path().getPath().endsWith("/bad")) {
                answerWithReadFault(request, answer);
              } else {
                workers.send(lease, request, answer);
              }
            },
            from,
            to + "/copy",
            "-Devenkeel.workers=" + workerCount);

    assertThat(run.expect(FAILED).messages()).contains("/bad: Connection reset", "1 file failed");
    assertThat(names(to.resolve("copy"))).containsExactly("good");
  }

  private static void answerWithReadFault(SendRequest request, ByteSink answer) throws IOException {
    SendReport.Fault fault =
        new SendReport.Fault(SendReport.FaultKind.TRANSIENT, "Connection reset");
    answer.write(ByteBuffer.allocate((int) request.ranges().get(0).length()));
    SendReport report = new SendReport(List.of(new SendReport.RangeResult(Crc.EMPTY, null, fault)));
    answer.write(ByteBuffer.wrap(Json.write(report)));
  }

  @Test
  void aSlowReaderGetsEverythingWhenTheFirstRangeArrivesLast() throws IOException {
    int length = 6 << 20;
    Path source = random(from, "file", length, 1);
    Semaphore sentBytes = new Semaphore(0);
    ByteArrayOutputStream slowReader =
        new ByteArrayOutputStream() {
          @Override
          public void flush() {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
          }
        };

    ExportRun.interceptedInto(
            slowReader,
            (workers, lease, request, answer) -> {
              int bytes = (int) request.ranges().get(0).length();
              if (bytes > 0 && request.ranges().get(0).offset() == 0) {
                sentBytes.acquireUninterruptibly(length - bytes);
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
              }
              workers.send(lease, request, answer);
              sentBytes.release(bytes);
            },
            source,
            "-")
        .expect(SUCCEEDED);

    assertThat(Arrays.mismatch(slowReader.toByteArray(), Files.readAllBytes(source))).isEqualTo(-1);
  }

  @Test
  void aBitFlippedOnTheWayIsFetchedAgain() throws IOException {
    Path source = random(from, "file", 100_000, 1);

    ExportRun run =
        intercepted(
            (workers, lease, request, answer) ->
                workers.send(
                    lease,
                    request,
                    bytes ->
                        answer.write(
                            once.getAndSet(false)
                                ? bytes.put(7, (byte) (bytes.get(7) ^ 1))
                                : bytes)),
            source,
            to);

    assertThat(run.expect(SUCCEEDED).job().retries()).isEqualTo(1);
    assertThat(contents(to)).isEqualTo(contents(from));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSourceReplacedMidTransferNeverYieldsAMixture(boolean piped) throws IOException {
    Path source = random(from, "file", LENGTH, 1);
    byte[] first = Files.readAllBytes(source);
    Path next = random(from, "next", LENGTH, 2);

    ExportRun run =
        intercepted(
            (workers, lease, request, answer) ->
                workers.send(
                    lease,
                    request,
                    bytes -> {
                      if (once.getAndSet(false)) {
                        Files.move(next, source, StandardCopyOption.ATOMIC_MOVE);
                      }
                      answer.write(bytes);
                    }),
            source,
            piped ? "-" : to);

    assertThat(run.expect(FAILED).messages()).contains(source + ": it changed during the export");
    assertThat(names(to)).noneMatch(name -> name.equals("file") || name.endsWith(".part"));
    assertThat(Arrays.mismatch(run.out().toByteArray(), first)).isEqualTo(run.out().size());
  }

  @Test
  void aTreeThatGainsAFileIsReportedAndGetsNoMarker() throws IOException {
    write(from, "d/a", "a");
    write(from, "_SUCCESS", "");

    ExportRun run =
        intercepted(
            (workers, lease, request, answer) -> {
              write(from, "d/late", "late");
              workers.send(lease, request, answer);
            },
            from,
            to + "/copy");

    assertThat(run.expect(FAILED).messages()).contains(from + "/d changed during the export");
    assertThat(names(to.resolve("copy"))).containsExactly("d", "d/a");
    assertThat(export(from, to + "/copy").expect(SUCCEEDED).count(Counter.BYTES)).isEqualTo(4);
    assertThat(contents(to.resolve("copy"))).isEqualTo(contents(from));
  }

  @Test
  void aSecondClientOnTheDestinationIsRefused() throws IOException {
    write(from, "one/a", "a");
    write(from, "two/b", "b");
    List<ExportRun> others = new CopyOnWriteArrayList<>();

    intercepted(
            (workers, lease, request, answer) -> {
              others.add(export(from + "/one", to + "/copy", "--overwrite"));
              others.add(export(from + "/two", to + "/copy"));
              workers.send(lease, request, answer);
            },
            from + "/one",
            to + "/copy")
        .expect(SUCCEEDED);

    assertThat(others)
        .hasSize(2)
        .allSatisfy(
            other -> assertThat(other.expect(REFUSED).messages()).contains("Another export"));
    assertThat(names(to)).containsExactly("copy", "copy/a");
  }

  @Test
  void aStaleWriterCannotChangeASharedFile() throws IOException {
    Path source = random(from, "file", LENGTH, 1);
    AtomicReference<FileChannel> stale = new AtomicReference<>();

    intercepted(
            (workers, lease, request, answer) -> {
              if (once.getAndSet(false)) {
                Path part = Path.of(request.ranges().get(0).sharedTarget().file());
                stale.set(FileChannel.open(part, StandardOpenOption.WRITE));
                throw new IOException("The worker fell silent");
              }
              workers.send(lease, request, answer);
            },
            source,
            to,
            "--shared")
        .expect(SUCCEEDED);
    try (FileChannel waking = stale.get()) {
      waking.write(ByteBuffer.allocate(1000), 0);
    }

    assertThat(contents(to)).isEqualTo(contents(from));
  }

  @Test
  void aListingCannotLeadOutOfTheDestination() throws IOException {
    write(from, "tree/good", "good");
    write(from, "tree/" + ForeignFileSystem.ESCAPING + "/escaped", "bad");
    Files.createDirectory(to.resolve("inner"));

    ExportRun run =
        export(ForeignFileSystem.SETTING, "foreign://" + from + "/tree", to + "/inner/copy");

    assertThat(run.expect(FAILED).messages()).contains("no local file can have its name");
    assertThat(names(to))
        .filteredOn(name -> !name.contains(".evenkeel"))
        .containsExactly("inner", "inner/copy", "inner/copy/good");
  }

  @Test
  void aFileThatContradictsItsChecksumNeverTakesItsName() throws IOException {
    random(from, "tree/good", LENGTH, 1);
    random(from, "tree/" + ForeignFileSystem.ROTTEN, LENGTH, 2);

    ExportRun run = export(ForeignFileSystem.SETTING, "foreign://" + from + "/tree", to);

    assertThat(run.expect(FAILED).messages())
        .contains("rotten: its bytes do not match the checksum");
    assertThat(run.count(Counter.FILES)).isEqualTo(1);
    assertThat(run.count(Counter.NOT_COMPARED)).isZero();
    assertThat(names(to.resolve("tree"))).containsExactly("good");
  }
}
