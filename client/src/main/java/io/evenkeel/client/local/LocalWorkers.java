package io.evenkeel.client.local;

import static java.util.Objects.requireNonNull;

import io.evenkeel.appmaster.schedule.Workers;
import io.evenkeel.client.job.Venue;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.KernelInfo;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.protocol.Orders;
import io.evenkeel.common.protocol.WorkerIdentity;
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
  private final Map<String, WorkerDataServer> senders = new ConcurrentHashMap<>();

  /** Starts the workers, each of which registers through its first report. */
  void start(
      Venue.Capacity capacity,
      Configuration configuration,
      KernelInfo kernelInfo,
      Path scratch,
      Path cache,
      Consumer<WorkerReport> master) {
    for (int number = 1; number <= capacity.workers(); number++) {
      String id = "local-" + number;
      WorkerContext context =
          new WorkerContext(new FileSystems(configuration), capacity.shape(), scratch, cache);
      TrafficCounter traffic = new TrafficCounter();
      senders.put(id, new WorkerDataServer(configuration, traffic));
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

  WorkerDataServer sender(String workerId) {
    return requireNonNull(senders.get(workerId));
  }

  @Override
  public void send(String workerId, Orders orders) {
    requireNonNull(workers.get(workerId)).deliver(orders);
  }

  @Override
  public void release(String workerId) {
    send(workerId, Orders.last());
  }

  @Override
  public void discard(String workerId, Failure cause) {
    release(workerId);
  }

  @Override
  public void close() throws IOException {
    workers.values().forEach(Worker::close);
    for (WorkerDataServer sender : senders.values()) {
      sender.close();
    }
  }
}
