package io.evenkeel.bench.serve;

import io.evenkeel.bench.Application;
import io.evenkeel.bench.Measurements;
import io.evenkeel.bench.PeakMemory;
import io.evenkeel.bench.RandomFiles;
import io.evenkeel.bench.Report;
import io.evenkeel.bench.RunningProcess;
import io.evenkeel.bench.SandboxCluster;
import io.evenkeel.bench.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A hundred clients at once, each of whose bytes are checked, and what they cost in memory. */
record HundredClients(Report report, SandboxCluster sandbox, Application application) {
  private static final int CLIENTS = 100;
  private static final double WORKER_MEBIBYTES = 2048;
  private static final double MASTER_MEBIBYTES = 1024;

  void run(RandomFiles file) throws IOException {
    fetch("HTTP", application.url(file), file);
    fetch("FTP", application.url(file, "--ftp"), file);
    compareMemory("Largest worker", sandbox.workers(), WORKER_MEBIBYTES);
    compareMemory("Master", sandbox.masters(), MASTER_MEBIBYTES);
  }

  private void fetch(String protocol, String url, RandomFiles file) throws IOException {
    List<RunningProcess> clients = new ArrayList<>();
    long start = System.nanoTime();
    try {
      for (int i = 0; i < CLIENTS; i++) {
        clients.add(Curl.checking(url, file).start());
      }
      for (RunningProcess client : clients) {
        client.await();
      }
    } finally {
      for (RunningProcess client : clients) {
        client.close();
      }
    }
    report.note(
        String.format(
            Locale.ROOT,
            "%d clients by %s each had the right %d MiB, in %.1f s together.",
            CLIENTS,
            protocol,
            file.bytes() >> 20,
            (System.nanoTime() - start) / 1e9));
  }

  private void compareMemory(String name, List<ProcessHandle> processes, double container)
      throws IOException {
    double peak = 0;
    for (ProcessHandle process : processes) {
      peak = Math.max(peak, PeakMemory.mebibytes(process));
    }
    report.compare(
        new Measurements(name + ", peak", "MiB").add(peak),
        new Measurements("Its container", "MiB").add(container),
        Target.costAtMost(1));
  }
}
