package io.evenkeel.appmaster.export;

import io.evenkeel.appmaster.schedule.LeaseDesk;
import io.evenkeel.common.job.ExportRequest;
import io.evenkeel.common.job.LeasedJob;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.lease.Lease;
import io.evenkeel.common.lease.LeaseRequest;
import io.evenkeel.common.lease.RangeBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * An export on the master: it estimates the cost of the batches that its client submits and turns
 * them into tasks. Only the client knows the files and what has arrived.
 */
public final class ExportJob implements LeasedJob {
  /** The cost model g(type, length) on a standard worker. Measured speeds correct it. */
  private static final double FILE_SECONDS = 0.003;

  private static final double BYTE_SECONDS = 1 / 200e6;
  private static final double DECODED_BYTE_SECONDS = 1 / 100e6;
  private static final long MIN_LEASE_BYTES = 2 << 20;

  private long lastBatch = -1;
  private long knownBytes;
  private long submittedBytes;
  private double submittedSeconds;

  /** Where the next batch begins on the web page's map of the job. */
  private long mappedBytes;

  private Map<String, Long> figures = Map.of();

  public ExportJob(ExportRequest request) {
    this(request.knownBytes());
  }

  public ExportJob(long knownBytes) {
    this.knownBytes = knownBytes;
  }

  /** Updates the counters, and returns the tasks of the batches that are new. */
  public List<Task> feed(LeaseRequest request) {
    knownBytes = request.totalBytes();
    figures = request.figures();
    List<Task> tasks = new ArrayList<>();
    for (RangeBatch batch : request.batches()) {
      if (batch.id() > lastBatch) {
        lastBatch = batch.id();
        tasks.addAll(toTasks(batch));
      }
    }
    return tasks;
  }

  /** Makes a task for each block of a batch. */
  public List<Task> toTasks(RangeBatch batch) {
    List<Task> tasks = new ArrayList<>();
    Stage stage = stage(batch, putOnMap(batch));
    for (RangeBatch.Block block : batch.blocks()) {
      // A decoded read draws on many hosts, so none of them is near.
      tasks.add(new Task(stage, block.range(), batch.decoded() ? List.of() : block.hosts()));
      submittedBytes += block.range().length();
      submittedSeconds += block.range().length() * stage.unitSeconds();
    }
    return tasks;
  }

  public static Lease lease(LeaseDesk.Granted granted) {
    Task task = granted.task();
    return new Lease(
        granted.id(),
        Long.parseLong(task.stage().name()),
        task.range(),
        granted.worker().id(),
        granted.worker().data());
  }

  @Override
  public double totalUnitSeconds() {
    return submittedSeconds + Math.max(0, knownBytes - submittedBytes) * BYTE_SECONDS;
  }

  @Override
  public Map<String, Long> figures() {
    return figures;
  }

  private LeasedWork putOnMap(RangeBatch batch) {
    List<RangeBatch.Block> blocks = batch.blocks();
    long shift = mappedBytes;
    long extent = mappedBytes + Math.max(0, knownBytes - submittedBytes);
    if (!blocks.isEmpty()) {
      shift -= blocks.get(0).range().from();
      mappedBytes = shift + blocks.get(blocks.size() - 1).range().to();
    }
    return new LeasedWork(batch.name(), shift, Math.max(extent, mappedBytes));
  }

  private static Stage stage(RangeBatch batch, LeasedWork work) {
    return new Stage(
        // Padded, because tasks go in order of name.
        String.format(Locale.ROOT, "%012d", batch.id()),
        batch.files() > 1 ? "small files" : batch.decoded() ? "decoded read" : "read",
        work,
        batch.files() * FILE_SECONDS,
        batch.decoded() ? DECODED_BYTE_SECONDS : BYTE_SECONDS,
        batch.divisible()
            ? Math.min(MIN_LEASE_BYTES, batch.maxLeaseBytes())
            : batch.maxLeaseBytes(),
        batch.maxLeaseBytes(),
        false);
  }
}
