package io.evenkeel.appmaster;

import io.evenkeel.appmaster.simulate.SimulatedWork;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.lease.Lease;
import io.evenkeel.common.lease.LeaseRequest;
import io.evenkeel.common.lease.RangeBatch;
import io.evenkeel.common.lease.TransferJob;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** A transfer job that makes a task of each block, and takes each batch once. */
public final class FakeTransferJob implements TransferJob {
  private final Function<RangeBatch, Stage> stages;
  private final Set<Long> fed = new HashSet<>();

  public FakeTransferJob(Function<RangeBatch, Stage> stages) {
    this.stages = stages;
  }

  /** Its workers send 200 MB/s. */
  public FakeTransferJob() {
    this(
        batch ->
            new Stage(
                Lease.stageName(batch.id()),
                "read",
                new SimulatedWork(0),
                batch.files() * 0.003,
                1 / 200e6,
                batch.divisible() ? 2 << 20 : batch.maxLeaseBytes(),
                batch.maxLeaseBytes(),
                false));
  }

  public List<Task> tasks(RangeBatch batch) {
    Stage stage = stages.apply(batch);
    return batch.blocks().stream()
        .map(block -> new Task(stage, block.range(), block.hosts()))
        .toList();
  }

  @Override
  public List<Task> onHeartbeat(LeaseRequest request) {
    return request.batches().stream()
        .filter(batch -> fed.add(batch.id()))
        .flatMap(batch -> tasks(batch).stream())
        .toList();
  }

  @Override
  public double totalUnitSeconds() {
    return 1;
  }

  @Override
  public Map<String, Long> statistics() {
    return Map.of();
  }
}
