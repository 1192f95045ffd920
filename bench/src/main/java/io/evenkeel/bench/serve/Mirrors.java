package io.evenkeel.bench.serve;

import io.evenkeel.bench.Application;
import io.evenkeel.bench.Measurements;
import io.evenkeel.bench.ProcessSpec;
import io.evenkeel.bench.RandomFiles;
import io.evenkeel.bench.Report;
import io.evenkeel.bench.Scratch;
import io.evenkeel.bench.Target;
import io.evenkeel.bench.hosts.HostedCluster;
import java.io.IOException;
import java.util.List;

/** aria2 with a Metalink over four capped links, against curl over one. */
record Mirrors(Report report, HostedCluster cluster, Scratch scratch) {
  private static final List<String> NODES = HostedCluster.NODES;
  private static final Target TARGET = Target.speedAtLeast(3.3);

  void run(int mebibytes, int megabits, int repeats) throws IOException {
    // All files go in before the links are capped.
    RandomFiles usual = RandomFiles.file(scratch, cluster, mebibytes);
    String onEveryNode = "-Ddfs.replication=" + NODES.size();
    RandomFiles everywhere = RandomFiles.file(scratch, cluster, mebibytes, onEveryNode);
    RandomFiles share =
        RandomFiles.file(scratch, cluster, Math.max(1, mebibytes / NODES.size()), onEveryNode);
    double scale = (double) usual.bytes() / share.bytes();
    // Ends with the cluster.
    Application application = cluster.startOnePerNode(NODES.size(), "--serve", "/");
    String plainLink = application.url(share);
    String metalinkOfFour = application.url(everywhere, "--metalink");
    String metalinkOfThree = application.url(usual, "--metalink");
    for (String node : NODES) {
      cluster.cap(node, megabits);
    }
    Measurements one = Measurements.seconds("curl over one link, scaled from a quarter");
    Measurements four = Measurements.seconds("aria2, four replicas");
    Measurements three = Measurements.seconds("aria2, three replicas");
    for (int i = 0; i < repeats; i++) {
      report.record(one, scale * seconds(Curl.checking(plainLink, share)));
      report.record(four, aria2(metalinkOfFour, everywhere));
      report.record(three, aria2(metalinkOfThree, usual));
    }
    report.compare(four, one, TARGET);
    report.compare(three, one, TARGET);
  }

  private double aria2(String metalink, RandomFiles file) throws IOException {
    Scratch copy = scratch.child();
    ProcessSpec aria2 =
        ProcessSpec.of("aria2c", "--no-conf", "--no-proxy=" + String.join(",", NODES));
    double seconds = seconds(aria2.and("-d", copy.root(), metalink));
    file.checkAndDelete(copy.resolve(file.inHdfs().substring(1)));
    return seconds;
  }

  private double seconds(ProcessSpec client) throws IOException {
    return cluster.asClient(client).time().seconds();
  }
}
