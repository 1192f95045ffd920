package io.evenkeel.client.local;

import static java.util.Objects.requireNonNull;

import io.evenkeel.appmaster.schedule.Workers;
import io.evenkeel.client.job.JobExecutor;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.job.KernelInfo;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.protocol.WorkerOrders;
import io.evenkeel.common.protocol.WorkerReport;
import io.evenkeel.common.service.TrafficCounter;
import io.evenkeel.container.NodeMonitor;
import io.evenkeel.container.Worker;
import io.evenkeel.transfer.server.WorkerDataServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;

/** Workers as threads of this JVM. Orders and reports are method calls. */
final class LocalWorkers implements Workers, AutoCloseable {
  private final Map<String, Worker> workers = new ConcurrentHashMap<>();
  private final Map<String, WorkerDataServer> dataServers = new ConcurrentHashMap<>();

  /** Starts the workers, each of which registers through its first report. */
  void start(
      JobExecutor.Capacity capacity,
      Configuration configuration,
      boolean loadKernels,
      Consumer<WorkerReport> master) {
    Path scratch = Path.of(System.getProperty("java.io.tmpdir"));
    String caches =
        System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
    Path cache = Path.of(caches, "evenkeel");
    KernelInfo kernelInfo = loadKernels ? JobTypes.loadKernels(cache) : KernelInfo.NONE;
    for (int number = 1; number <= capacity.workers(); number++) {
      String id = "local-" + number;
      WorkerContext context =
          new WorkerContext(new FileSystems(configuration), capacity.shape(), scratch, cache);
      TrafficCounter traffic = new TrafficCounter();
      dataServers.put(id, new WorkerDataServer(configuration, traffic));
      Worker worker =
          new Worker(
              new WorkerIdentity(id, "localhost", null, null),
              context,
              kernelInfo,
              new NodeMonitor(traffic),
              master);

      workers.put(id, worker);
      worker.start();
    }
  }

  WorkerDataServer dataServer(String workerId) {
    return requireNonNull(dataServers.get(workerId));
  }

  @Override
  public void send(String workerId, WorkerOrders orders) {
    requireNonNull(workers.get(workerId)).deliver(orders);
  }

  @Override
  public void release(String workerId) {
    send(workerId, WorkerOrders.last());
  }

  @Override
  public void discard(String workerId, Failure cause) {
    release(workerId);
  }

  @Override
  public void close() throws IOException {
    workers.values().forEach(Worker::close);
    for (WorkerDataServer dataServer : dataServers.values()) {
      dataServer.close();
    }
  }
}
