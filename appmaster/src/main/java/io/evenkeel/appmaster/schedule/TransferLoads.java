package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Weighting;
import java.util.Collection;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** Each worker's weight, queue load and real load, over the transfers of all jobs. */
final class TransferLoads {
  private final Weighting weighting;
  private final Collection<JobRun> jobs;
  private double meanWeight = 1;

  /** {@code jobs} is a live view. */
  TransferLoads(Weighting weighting, Collection<JobRun> jobs) {
    this.weighting = weighting;
    this.jobs = jobs;
  }

  /**
   * Sets what is presumed of each worker until it is measured: its share of its host's spare
   * capacity.
   */
  void presume(Collection<WorkerState> workers, boolean allowForOtherUse) {
    Map<String, Long> perHost =
        workers.stream()
            .collect(
                Collectors.groupingBy(worker -> worker.identity().host(), Collectors.counting()));
    ToDoubleFunction<WorkerState> weight =
        worker ->
            weighting.weight(
                worker.identity().host(), perHost.getOrDefault(worker.identity().host(), 1L));
    ToDoubleFunction<WorkerState> share =
        worker ->
            weight.applyAsDouble(worker) * (allowForOtherUse ? weighting.spare(worker.load()) : 1);
    meanWeight = workers.stream().mapToDouble(weight).average().orElse(1);
    double meanShare = workers.stream().mapToDouble(share).average().orElse(1);
    workers.forEach(
        worker -> worker.sendingSpeed().presume(share.applyAsDouble(worker) / meanShare));
  }

  /** On the scale of the hosts' settings. */
  double weight(WorkerState worker) {
    return meanWeight * worker.sendingSpeed().value();
  }

  /** The predicted time for its transfers, with a new request of this cost. */
  double queueLoad(WorkerState worker, double request, double now) {
    double cost = request;
    double held = 0;
    for (JobRun job : jobs) {
      if (job.isLeased()) {
        cost += job.lane(worker.id()).map(Lane::cost).orElse(0.0);
        held += WorkerState.secondsLeft(worker.inSlotsOf(job), now);
      }
    }
    return held + cost / worker.sendingSpeed().value();
  }

  double realLoad(WorkerState worker, double request, double now) {
    return weighting.realLoad(queueLoad(worker, request, now), worker.load());
  }
}
