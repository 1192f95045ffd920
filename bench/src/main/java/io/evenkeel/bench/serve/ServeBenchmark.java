package io.evenkeel.bench.serve;

import io.evenkeel.bench.Application;
import io.evenkeel.bench.BenchOptions;
import io.evenkeel.bench.Benchmark;
import io.evenkeel.bench.RandomFiles;
import io.evenkeel.bench.SandboxCluster;
import io.evenkeel.bench.Scratch;
import io.evenkeel.bench.Trial;
import io.evenkeel.bench.hosts.HostedCluster;
import java.io.IOException;
import java.util.List;
import org.apache.commons.cli.Option;

/** Stock clients against a serving application, over capped links and on loopback. */
public final class ServeBenchmark implements Benchmark {
  private static final Option MEBIBYTES =
      BenchOptions.option("mib", 512, "The size of the large file.");
  private static final Option MEGABITS =
      BenchOptions.option("mbit", 200, "The cap on a link, per second.");
  private static final Option CROWD_MEBIBYTES =
      BenchOptions.option("crowd-mib", 32, "What each client of a crowd fetches.");
  private static final Option REPEATS =
      BenchOptions.option("repeats", 3, "Runs of each contestant in links and stream.");
  private static final int WORKERS = 2;

  @Override
  public String name() {
    return "serve";
  }

  @Override
  public List<String> rows() {
    return List.of("links", "stream", "crowd");
  }

  @Override
  public List<Option> options() {
    return List.of(MEBIBYTES, MEGABITS, CROWD_MEBIBYTES, REPEATS);
  }

  @Override
  public void run(Trial trial) throws IOException {
    BenchOptions choices = trial.choices();
    if (choices.wants("links")) {
      try (Scratch scratch = trial.scratch().child();
          HostedCluster cluster = HostedCluster.up(trial)) {
        new Mirrors(trial.report(), cluster, scratch)
            .run(choices.number(MEBIBYTES), choices.number(MEGABITS), choices.number(REPEATS));
      }
    }
    if (choices.wants("stream", "crowd")) {
      try (SandboxCluster sandbox = SandboxCluster.up(trial, "--nodes", WORKERS);
          Application application = sandbox.start(WORKERS, "--serve", "/")) {
        if (choices.wants("stream")) {
          RandomFiles file = RandomFiles.file(trial.scratch(), sandbox, choices.number(MEBIBYTES));
          new OneStream(trial.report(), sandbox, application).run(file, choices.number(REPEATS));
        }
        if (choices.wants("crowd")) {
          RandomFiles file =
              RandomFiles.file(trial.scratch(), sandbox, choices.number(CROWD_MEBIBYTES));
          new HundredClients(trial.report(), sandbox, application).run(file);
        }
      }
    }
  }
}
