package io.evenkeel.transfer.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.management.UnixOperatingSystemMXBean;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.rpc.ListeningPort;
import io.evenkeel.common.rpc.RouteTable;
import io.evenkeel.common.rpc.RpcClient;
import io.evenkeel.common.rpc.RpcFactory;
import io.evenkeel.common.rpc.Secret;
import io.evenkeel.common.service.TrafficCounter;
import io.evenkeel.common.settings.PortRange;
import io.evenkeel.transfer.protocol.DataRoutes;
import io.evenkeel.transfer.protocol.FileRange;
import io.evenkeel.transfer.protocol.SendReport;
import io.evenkeel.transfer.protocol.SendRequest;
import io.evenkeel.transfer.source.SourceFile;
import io.evenkeel.transfer.source.SourceLister;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32C;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A worker's data listener, over real connections. */
@Timeout(120)
class DataPortTest {
  private static final int LENGTH = 12 << 20;

  private final Configuration configuration = new Configuration();
  private final RpcFactory network = new RpcFactory(Secret.random());
  private final WorkerDataServer sender = new WorkerDataServer(configuration, new TrafficCounter());
  private final byte[] content = new byte[LENGTH];
  private ListeningPort listener;
  private RpcClient caller;
  private SourceFile file;

  @TempDir Path directory;

  @BeforeEach
  void listen() throws IOException {
    new Random(1).nextBytes(content);
    Path path = Files.write(directory.resolve("source"), content);
    file = new SourceLister(new FileSystems(configuration)).stat(path.toUri()).file();
    listener =
        network.listen(
            "data",
            "localhost",
            new PortRange(0, 0),
            new RouteTable().add(DataRoutes.SEND, sender::send));
    caller = network.connect(Duration.ofMinutes(1));
  }

  @AfterEach
  void close() throws IOException {
    caller.close();
    listener.close();
    sender.close();
  }

  @Test
  void sendsTheBytesAndThenTheReport() throws IOException {
    byte[] answer = ask(caller, new FileRange(file, 5, 1000, true, null));

    assertThat(Arrays.copyOf(answer, 1000)).isEqualTo(Arrays.copyOfRange(content, 5, 1005));
    CRC32C expected = new CRC32C();
    expected.update(content, 5, 1000);
    assertThat(result(answer, 1000).crc().crc32c()).isEqualTo((int) expected.getValue());
  }

  @Test
  void sendsOnlyZerosForAFileThatHasChanged() throws IOException {
    ask(caller, new FileRange(file, 0, 1000, false, null));
    Files.write(directory.resolve("source"), new byte[] {1}, StandardOpenOption.APPEND);

    byte[] answer = ask(caller, new FileRange(file, 0, 1000, false, null));

    assertThat(Arrays.copyOf(answer, 1000)).containsOnly(0);
    assertThat(result(answer, 1000).fault().kind()).isEqualTo(SendReport.FaultKind.CHANGED);
  }

  @Test
  void makesNoFileOfItsOwnInASharedDirectory() throws IOException {
    Path part = directory.resolve("absent.part");

    byte[] answer =
        ask(caller, new FileRange(file, 0, 10, false, new FileRange.SharedTarget(part.toUri(), 0)));

    assertThat(result(answer, 0).fault().kind()).isEqualTo(SendReport.FaultKind.NOT_SHARED);
    assertThat(part).doesNotExist();
  }

  @Test
  void wantsTheSecret() {
    try (RpcClient stranger = new RpcFactory(Secret.random()).connect(Duration.ofMinutes(1))) {
      assertThatThrownBy(() -> ask(stranger, new FileRange(file, 0, 10, false, null)))
          .hasMessageContaining("401");
    }
  }

  @Test
  void aCallerGivesUpOnASilentListener() throws IOException {
    Semaphore wake = new Semaphore(0);
    RouteTable stalling =
        new RouteTable()
            .add(
                DataRoutes.SEND,
                (request, answer) -> {
                  answer.write(ByteBuffer.allocate(1));
                  wake.acquireUninterruptibly();
                });
    try (ListeningPort silent =
            network.listen("silent", "localhost", new PortRange(0, 0), stalling);
        RpcClient impatient = network.connect(Duration.ofMillis(300))) {
      assertThatThrownBy(
              () ->
                  impatient.call(
                      silent.address(), DataRoutes.SEND, new SendRequest(List.of()), bytes -> {}))
          .hasMessageContaining("fell silent");
    } finally {
      wake.release();
    }
  }

  @Test
  @Tag("long")
  void abandonedRequestsLeaveNoDescriptorsAndNoThreads() throws Exception {
    ask(caller, new FileRange(file, 0, 10, false, null));
    long descriptors = openDescriptors();
    AtomicInteger answered = new AtomicInteger();
    ExecutorService clients = Executors.newFixedThreadPool(8);

    try (RpcClient crowd = network.connect(Duration.ofMinutes(1))) {
      List<Callable<Object>> calls = new ArrayList<>();
      for (int i = 0; i < 1000; i++) {
        FileRange small = new FileRange(file, i, 1000, false, null);
        calls.add(
            () -> answered.addAndGet(result(ask(crowd, small), 1000).fault() == null ? 1 : 0));
        // Some are longer than the sockets can buffer, so that the worker is caught in a write.
        int length = i % 20 == 0 ? LENGTH : 300_000;
        calls.add(() -> assertThatThrownBy(() -> abandon(crowd, length)).hasMessage("Enough"));
      }
      for (Future<Object> call : clients.invokeAll(calls)) {
        call.get();
      }
    } finally {
      clients.shutdown();
    }

    assertThat(answered).hasValue(1000);
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () -> {
              assertThat(Thread.getAllStackTraces().keySet())
                  .noneMatch(thread -> thread.getName().matches("(data-stream|checking)-.*"));
              // A few more jars may have been opened.
              assertThat(openDescriptors()).isLessThanOrEqualTo(descriptors + 3);
            });
  }

  private void abandon(RpcClient crowd, int length) throws IOException {
    crowd.call(
        listener.address(),
        DataRoutes.SEND,
        new SendRequest(List.of(new FileRange(file, 0, length, false, null))),
        bytes -> {
          throw new IOException("Enough");
        });
  }

  private byte[] ask(RpcClient from, FileRange range) throws IOException {
    ByteArrayOutputStream answer = new ByteArrayOutputStream();
    from.call(
        listener.address(),
        DataRoutes.SEND,
        new SendRequest(List.of(range)),
        java.nio.channels.Channels.newChannel(answer)::write);
    return answer.toByteArray();
  }

  private static SendReport.RangeResult result(byte[] answer, int bytes) throws IOException {
    return Json.read(Arrays.copyOfRange(answer, bytes, answer.length), SendReport.class)
        .results()
        .get(0);
  }

  private static long openDescriptors() {
    return ManagementFactory.getPlatformMXBean(UnixOperatingSystemMXBean.class)
        .getOpenFileDescriptorCount();
  }
}
