package io.evenkeel.container;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.protocol.NodeLoad;
import io.evenkeel.common.service.TrafficCounter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeMonitorTest {
  @TempDir Path root;
  private final TrafficCounter traffic = new TrafficCounter();
  private double now;

  @Test
  void measuresWhatHappenedBetweenTwoSamples() throws IOException {
    write("sys/class/net/eth0/speed", "1000\n");
    counters("100 0 100 700 100 0 0 0 0 0", 5_000, 1_000);
    NodeMonitor monitor = new NodeMonitor(root, traffic, () -> now);

    now = 2;
    counters("200 0 150 740 110 0 0 0 0 0", 125_005_000, 1_500);
    traffic.opened();
    traffic.sent(3000);

    assertThat(monitor.get()).isEqualTo(new NodeLoad(0.75, 0.25, 0.5, 0.25, 1, 1500));
  }

  @Test
  void aSystemWithoutThoseFilesLooksIdle() {
    NodeMonitor monitor = new NodeMonitor(root, traffic, () -> now);
    now = 2;

    assertThat(monitor.get()).isEqualTo(NodeLoad.idle());
  }

  @Test
  @org.junit.jupiter.api.condition.EnabledOnOs(org.junit.jupiter.api.condition.OS.LINUX)
  void readsThisMachine() {
    NodeCounters counters = NodeCounters.read(Path.of("/"));

    assertThat(counters.busyTicks()).isBetween(1L, counters.allTicks());
    assertThat(counters.memory()).isStrictlyBetween(0.0, 1.0);
  }

  private void counters(String ticks, long bytesSent, long diskMillis) throws IOException {
    write("proc/stat", "cpu  " + ticks + "\ncpu0 1 1 1 1 1 1 1 1 0 0\nctxt 5\n");
    write(
        "proc/meminfo",
        "MemTotal:  4000 kB\nMemFree:  100 kB\nMemAvailable:  3000 kB\nHugePages_Total:  0\n");
    write(
        "proc/net/dev",
        "Inter-|   Receive    |  Transmit\n"
            + " face |bytes packets errs drop fifo frame compressed multicast|bytes packets errs"
            + " drop fifo colls carrier compressed\n"
            + "    lo: 999999999999 1 0 0 0 0 0 0 999999999999 1 0 0 0 0 0 0\n"
            + "  eth0: 7000 1 0 0 0 0 0 0 "
            + bytesSent
            + " 1 0 0 0 0 0 0\n");
    write(
        "proc/diskstats",
        " 254 0 vda 1 0 1 1 1 0 1 1 0 "
            + diskMillis
            + " 1 0 0 0 0\n 7 0 loop0 0 0 0 0 0 0 0 0 0 0 0\n");
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), text);
  }
}
