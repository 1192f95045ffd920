package io.evenkeel.transfer.job;

import io.evenkeel.common.job.Range;
import io.evenkeel.common.job.ResultRegion;
import io.evenkeel.common.job.Stage;
import io.evenkeel.common.job.Task;
import io.evenkeel.common.job.Work;
import io.evenkeel.common.lease.Lease;
import io.evenkeel.common.lease.LeaseRequest;
import io.evenkeel.common.lease.RangeBatch;
import io.evenkeel.common.lease.TransferJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An export on the master: it estimates the cost of the batches that its client submits and turns
 * them into tasks. Only the client knows the files and what has arrived.
 */
public final class ExportJob implements TransferJob {
  /** The cost model g(type, length) on a standard worker. Measured speeds correct it. */
  private static final double FILE_SECONDS = 0.003;

  private static final double BYTE_SECONDS = 1 / 200e6;
  private static final double DECODED_BYTE_SECONDS = 1 / 100e6;
  private static final long MIN_LEASE_BYTES = 2 << 20;

  /**
   * Describes a leased task for display. The client requests the bytes, so it is never sent to a
   * worker. A unit is a byte.
   *
   * @param name of the file, or of the batch of files
   * @param shift added to an offset in the batch, it gives the offset among all the job's bytes
   * @param extent all the job's bytes, as far as they are known
   */
  private record LeasedWork(String name, long shift, long extent) implements Work {
    @Override
    public Optional<String> describe(Range range) {
      return Optional.of(name + ", bytes " + range.inWords());
    }

    @Override
    public Optional<ResultRegion> region(Range range) {
      Range shifted = new Range(range.from() + shift, range.to() + shift);
      return Optional.of(
          new ResultRegion("Blocks, file after file", ResultRegion.Unit.BYTES, shifted, extent));
    }
  }

  private long lastBatch = -1;
  private long knownBytes;
  private long submittedBytes;
  private double submittedSeconds;

  /** Where the next batch begins on the web page's map of the job. */
  private long mappedBytes;

  private Map<String, Long> statistics = Map.of();

  public ExportJob(ExportRequest request) {
    knownBytes = request.knownBytes();
  }

  /** A task for a block of a download, which is leased whole. Each is a batch of its own. */
  public static Task downloadTask(long batchId, boolean decoded, RangeBatch.BlockRange block) {
    Range range = block.range();
    var batch =
        new RangeBatch(batchId, "download", 1, decoded, range.length(), false, List.of(block));
    return task(stage(batch, new LeasedWork(batch.name(), 0, range.to())), batch, block);
  }

  @Override
  public List<Task> onHeartbeat(LeaseRequest request) {
    knownBytes = request.totalBytes();
    statistics = request.statistics();
    List<Task> tasks = new ArrayList<>();
    for (RangeBatch batch : request.batches()) {
      if (batch.id() > lastBatch) {
        lastBatch = batch.id();
        tasks.addAll(toTasks(batch));
      }
    }
    return tasks;
  }

  private List<Task> toTasks(RangeBatch batch) {
    List<Task> tasks = new ArrayList<>();
    Stage stage = stage(batch, nextWork(batch));
    for (RangeBatch.BlockRange block : batch.blocks()) {
      tasks.add(task(stage, batch, block));
      submittedBytes += block.range().length();
      submittedSeconds += block.range().length() * stage.unitSeconds();
    }
    return tasks;
  }

  @Override
  public double totalUnitSeconds() {
    return submittedSeconds + Math.max(0, knownBytes - submittedBytes) * BYTE_SECONDS;
  }

  @Override
  public Map<String, Long> statistics() {
    return statistics;
  }

  private LeasedWork nextWork(RangeBatch batch) {
    List<RangeBatch.BlockRange> blocks = batch.blocks();
    long shift = mappedBytes;
    long extent = mappedBytes + Math.max(0, knownBytes - submittedBytes);
    if (!blocks.isEmpty()) {
      shift -= blocks.get(0).range().from();
      mappedBytes = shift + blocks.get(blocks.size() - 1).range().to();
    }
    return new LeasedWork(batch.name(), shift, Math.max(extent, mappedBytes));
  }

  private static Task task(Stage stage, RangeBatch batch, RangeBatch.BlockRange block) {
    // A decoded read draws on many hosts, so none of them is near.
    return new Task(stage, block.range(), batch.decoded() ? List.of() : block.hosts());
  }

  private static Stage stage(RangeBatch batch, LeasedWork work) {
    return new Stage(
        Lease.stageName(batch.id()),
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
