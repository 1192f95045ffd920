package io.evenkeel.appmaster;

import io.evenkeel.common.job.Task;
import io.evenkeel.common.lease.LeaseRequest;
import io.evenkeel.common.lease.TransferJob;
import java.util.List;
import java.util.Map;

/** A transfer job whose tests submit its tasks themselves. */
public final class FakeTransferJob implements TransferJob {
  @Override
  public List<Task> feed(LeaseRequest request) {
    throw new UnsupportedOperationException();
  }

  @Override
  public long batchId(Task task) {
    throw new UnsupportedOperationException();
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
