package io.evenkeel.common.service;

import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.launch.ContainerContext;
import io.evenkeel.common.lease.LeaseScheduler;
import io.evenkeel.common.protocol.WorkerIdentity;
import io.evenkeel.common.rpc.RouteTable;
import io.evenkeel.common.staging.StagingDirectory;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A {@link JobType} that also runs something in an application's master and workers. */
public interface ServiceProvider {

  /**
   * Adds any routes to the master's control port, before that opens.
   *
   * @param slots only for the thread of the {@code loop}
   * @return a service, if the application is to keep running for it
   */
  Optional<MasterService> startOnMaster(
      ContainerContext container,
      StagingDirectory staging,
      RouteTable routes,
      EventLoop loop,
      LeaseScheduler slots)
      throws IOException;

  /**
   * Opens any ports of a worker, before it registers.
   *
   * @param traffic goes into the worker's load reports
   * @return the identity, with the addresses of those ports
   */
  WorkerIdentity startOnWorker(
      ContainerContext container,
      StagingDirectory staging,
      WorkerIdentity identity,
      MasterRpc master,
      TrafficCounter traffic)
      throws IOException;

  static List<ServiceProvider> all() {
    return JobTypes.all().stream()
        .filter(ServiceProvider.class::isInstance)
        .map(ServiceProvider.class::cast)
        .toList();
  }
}
