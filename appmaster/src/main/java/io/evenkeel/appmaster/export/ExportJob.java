package io.evenkeel.appmaster.export;

import io.evenkeel.appmaster.job.LeasedJob;
import io.evenkeel.appmaster.job.Stage;
import io.evenkeel.appmaster.job.Task;
import io.evenkeel.appmaster.schedule.LeaseDesk;
import io.evenkeel.common.job.ExportRequest;
import io.evenkeel.common.lease.Exchange;
import io.evenkeel.common.lease.Lease;
import io.evenkeel.common.lease.Parcel;
import io.evenkeel.common.work.LeasedWork;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * An export on the master: it prices the parcels that its client brings and turns them into tasks.
 * The files, and the record of what has arrived, are the client's.
 */
public final class ExportJob implements LeasedJob {
  /** The charges of g(type, length) on a standard worker. Equivalents correct them as it runs. */
  private static final double FILE_SECONDS = 0.003;

  private static final double BYTE_SECONDS = 1 / 200e6;
  private static final double DECODED_BYTE_SECONDS = 1 / 100e6;
  private static final long SMALLEST_LEASE_BYTES = 2 << 20;

  private long lastParcel = -1;
  private long knownBytes;
  private long fedBytes;
  private double fedSeconds;

  /** Where the next parcel begins on the map of the job. */
  private long mappedBytes;

  private Map<String, Long> figures = Map.of();

  public ExportJob(ExportRequest request) {
    this(request.knownBytes());
  }

  public ExportJob(long knownBytes) {
    this.knownBytes = knownBytes;
  }

  /**
   * Takes in the client's news, and returns the tasks of the parcels that it has not brought
   * before.
   */
  public List<Task> feed(Exchange exchange) {
    knownBytes = exchange.totalBytes();
    figures = exchange.figures();
    List<Task> tasks = new ArrayList<>();
    for (Parcel parcel : exchange.parcels()) {
      if (parcel.id() > lastParcel) {
        lastParcel = parcel.id();
        tasks.addAll(take(parcel));
      }
    }
    return tasks;
  }

  /** Prices a parcel, as a task for each of its blocks. */
  public List<Task> take(Parcel parcel) {
    List<Task> tasks = new ArrayList<>();
    Stage stage = stage(parcel, putOnMap(parcel));
    for (Parcel.Block block : parcel.blocks()) {
      // A decoded read draws on many hosts, so none of them is near.
      tasks.add(new Task(stage, block.range(), parcel.decoded() ? List.of() : block.hosts()));
      fedBytes += block.range().length();
      fedSeconds += block.range().length() * stage.unitSeconds();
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
    return fedSeconds + Math.max(0, knownBytes - fedBytes) * BYTE_SECONDS;
  }

  @Override
  public Map<String, Long> figures() {
    return figures;
  }

  private LeasedWork putOnMap(Parcel parcel) {
    List<Parcel.Block> blocks = parcel.blocks();
    long shift = mappedBytes;
    long extent = mappedBytes + Math.max(0, knownBytes - fedBytes);
    if (!blocks.isEmpty()) {
      shift -= blocks.get(0).range().from();
      mappedBytes = shift + blocks.get(blocks.size() - 1).range().to();
    }
    return new LeasedWork(parcel.name(), shift, Math.max(extent, mappedBytes));
  }

  private static Stage stage(Parcel parcel, LeasedWork work) {
    return new Stage(
        // Padded, because tasks go in order of name.
        String.format(Locale.ROOT, "%012d", parcel.id()),
        parcel.files() > 1 ? "small files" : parcel.decoded() ? "decoded read" : "read",
        work,
        parcel.files() * FILE_SECONDS,
        parcel.decoded() ? DECODED_BYTE_SECONDS : BYTE_SECONDS,
        parcel.divisible()
            ? Math.min(SMALLEST_LEASE_BYTES, parcel.largestLease())
            : parcel.largestLease(),
        parcel.largestLease(),
        false);
  }
}
