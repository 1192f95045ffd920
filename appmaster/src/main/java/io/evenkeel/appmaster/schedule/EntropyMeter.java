package io.evenkeel.appmaster.schedule;

import static java.util.Objects.requireNonNull;

import io.evenkeel.appmaster.balance.LoadView;
import io.evenkeel.appmaster.balance.WorkerLoad;
import io.evenkeel.appmaster.history.Migration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The entropy of a job's loads from one decision to the next. With S = Σ L, H = ln S − Σ L ln L /
 * S, so a decision costs only as much as the workers that it concerns.
 */
final class EntropyMeter {
  private record LastLoad(WorkerLoad worker, double seconds) {}

  private final LoadView loads;
  private final Map<String, LastLoad> lastLoads = new HashMap<>();
  private double sum;
  private double sumOfLogs;

  EntropyMeter(LoadView loads) {
    this.loads = loads;
  }

  /** Makes a change that concerns only these workers, and tells what it did to the loads. */
  Migration.Reason measure(Migration.Kind kind, List<String> concerned, Runnable change) {
    if (lastLoads.isEmpty()) {
      loads.workers().forEach(worker -> refresh(new LastLoad(worker, 0)));
    }
    double finishBefore = refresh(concerned);
    double entropyBefore = entropy();
    change.run();
    double finishAfter = refresh(concerned);
    return new Migration.Reason(
        kind, (float) finishBefore, (float) finishAfter, (float) entropyBefore, (float) entropy());
  }

  /** Returns the latest finish among them. */
  private double refresh(List<String> workers) {
    double latest = 0;
    for (String worker : workers) {
      latest = Math.max(latest, refresh(requireNonNull(lastLoads.get(worker))));
    }
    return latest;
  }

  private double refresh(LastLoad last) {
    double seconds = last.worker.work() / last.worker.speed();
    sum += seconds - last.seconds;
    sumOfLogs += timesLog(seconds) - timesLog(last.seconds);
    lastLoads.put(last.worker.id(), new LastLoad(last.worker, seconds));
    return seconds;
  }

  private double entropy() {
    return sum > 0 ? Math.max(0, Math.log(sum) - sumOfLogs / sum) : Math.log(lastLoads.size());
  }

  private static double timesLog(double load) {
    return load > 0 ? load * Math.log(load) : 0;
  }
}
