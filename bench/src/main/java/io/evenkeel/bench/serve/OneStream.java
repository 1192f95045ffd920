package io.evenkeel.bench.serve;

import io.evenkeel.bench.Application;
import io.evenkeel.bench.Measurements;
import io.evenkeel.bench.RandomFiles;
import io.evenkeel.bench.Report;
import io.evenkeel.bench.SandboxCluster;
import io.evenkeel.bench.Target;
import java.io.IOException;
import java.util.List;

/** One curl on loopback, against WebHDFS on the same cluster. */
record OneStream(Report report, SandboxCluster sandbox, Application application) {
  private record Contestant(Measurements figure, String url) {}

  void run(RandomFiles file, int repeats) throws IOException {
    var http = new Contestant(Measurements.seconds("curl by HTTP"), application.url(file));
    var ftp = new Contestant(Measurements.seconds("curl by FTP"), application.url(file, "--ftp"));
    var peer =
        new Contestant(
            Measurements.seconds("WebHDFS"), sandbox.webHdfs() + file.inHdfs() + "?op=OPEN");
    List<Contestant> contestants = List.of(http, peer, ftp);
    // This also warms each one up.
    for (Contestant each : contestants) {
      Curl.checking(each.url(), file).run();
    }
    for (int i = 0; i < repeats; i++) {
      for (Contestant each : contestants) {
        report.record(each.figure(), Curl.discarding(each.url()).time().seconds());
      }
    }
    report.compare(http.figure(), peer.figure(), Target.speedAtLeast(1));
    report.compare(ftp.figure(), peer.figure(), Target.SPEED);
  }
}
