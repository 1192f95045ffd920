package io.evenkeel.bench.balance;

import io.evenkeel.appmaster.balance.Entropy;
import io.evenkeel.appmaster.balance.Policies;
import io.evenkeel.appmaster.schedule.SchedulerTiming;
import io.evenkeel.appmaster.simulate.SimulatedCluster;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.appmaster.status.WorkerStatus;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.job.Job;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.settings.WorkerShape;
import io.evenkeel.formats.array.ArrayFile;
import io.evenkeel.formats.array.ArraySource;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.npy.NpyFormat;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.multiply.MultiplyRequest;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;
import org.apache.hadoop.conf.Configuration;

/**
 * A product in HDFS as the real planner plans it, run by the real scheduler on simulated workers.
 */
final class SimulatedProduct {
  private static final SimulatedCluster.Network NETWORK = new SimulatedCluster.Network(0.002, 0.2);
  private static final double SAMPLE_SECONDS = 0.05;

  /** {@code entropy} is H of the workers' predicted loads, by time. */
  record Run(double seconds, List<Chart.Point> entropy) {}

  private final FileSystems fileSystems = new FileSystems(new Configuration());
  private final MultiplyRequest request;
  private double realPerEstimatedSecond = 1;

  /** The product of a square matrix with itself, on workers as fast as one that took this long. */
  SimulatedProduct(Path matrix, double oneWorkerSeconds) throws IOException {
    ArrayFile local = NpyFormat.open(fileSystems, matrix.toUri()).parts().get(0);
    Source stored =
        ArraySource.of(
            new PinnedFile(URI.create("hdfs://cluster/a.npy"), 1, local.segment().bytes(), 0),
            local.layout());
    request =
        new MultiplyRequest(
            stored,
            stored,
            false,
            false,
            stored.naturalType(),
            new OutputSpec(URI.create("hdfs://cluster/c.npy"), false));
    realPerEstimatedSecond = oneWorkerSeconds / run("entropy", List.of(1.0)).seconds();
  }

  Run run(String policy, List<Double> speeds) {
    WorkerShape shape = Settings.workerShape(new Configuration(false));
    Job job = JobTypes.plan(request, new JobContext("job", shape, speeds.size(), fileSystems));
    Stage stage = job.firstTasks().get(0).stage();
    RandomGenerator random = new SplittableRandom(1);
    SimulatedCluster cluster =
        new SimulatedCluster(
            speeds.size(), NETWORK, SchedulerTiming.live(Duration.ofMinutes(1)), random);
    speeds.forEach(cluster::addWorker);
    CompletableFuture<JobStatus> ending =
        cluster.submit(
            "job",
            job,
            (name, range) -> realPerEstimatedSecond * stage.size(range.length()),
            policy,
            Policies.named(
                policy,
                BalanceBenchmark.DEFAULT_THRESHOLD,
                SchedulerTiming.LIVE_MOVE_SECONDS,
                random));
    List<Chart.Point> entropy = new ArrayList<>();
    while (!ending.isDone()) {
      if (cluster.now() >= SAMPLE_SECONDS * (entropy.size() + 1)) {
        double[] loads =
            cluster.scheduler().view().workers().stream()
                .mapToDouble(WorkerStatus::loadSeconds)
                .toArray();
        entropy.add(new Chart.Point(cluster.now(), Entropy.of(loads).shannon()));
      }
      cluster.runNextEvent();
    }
    return new Run(cluster.now(), entropy);
  }
}
