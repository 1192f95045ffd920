package io.evenkeel.client.export.transfer;

import static java.util.Objects.requireNonNull;

import io.evenkeel.client.export.Tally;
import io.evenkeel.client.export.manifest.Span;
import io.evenkeel.common.export.Crc;
import io.evenkeel.common.export.Entry;
import io.evenkeel.common.export.Reasons;
import io.evenkeel.common.export.StoredChecksum;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.lease.RangeBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One source file on its way, and the account that admits each of its bytes once.
 *
 * <pre>
 * RECEIVING → VERIFIED | SETTLED (failed)
 * VERIFIED  → SETTLED (delivered, or failed on the way to the disk)
 * </pre>
 */
public final class Delivery {
  /** The scheduler fails a whole job at a task's fourth failure, and only the file should fail. */
  private static final int MAX_READ_TRIES = 4;

  private enum State {
    RECEIVING,
    VERIFIED,
    SETTLED
  }

  private final Entry entry;
  private final Landing landing;
  private final Tally tally;
  private final NavigableMap<Long, Span> spans = new TreeMap<>();
  private State state = State.RECEIVING;
  private long lacking;
  private @Nullable StoredChecksum checksum;
  private boolean checksumAsked;
  private final List<Range> readFaults = new ArrayList<>();

  /** {@code present} are disjoint, and leave something to send unless the file is empty. */
  public Delivery(Entry entry, List<Span> present, Landing landing, Tally tally) {
    this.entry = entry;
    this.landing = landing;
    this.tally = tally;
    this.checksum = entry.file().mayHaveChecksum() ? null : StoredChecksum.NONE;
    present.forEach(span -> spans.put(span.offset(), span));
    long resumed = present.stream().mapToLong(span -> span.crc().length()).sum();
    this.lacking = entry.length() - resumed;
    tally.expect(lacking, resumed);
  }

  /** Deals with a file that needs no worker, and returns whether this one does. */
  synchronized boolean begin() {
    if (entry.length() == 0) {
      state = State.VERIFIED;
      landing.arrivedEmpty(this);
    }
    for (RangeBatch.Block block : entry.blocks()) {
      // A worker would try for half a minute before it said the same.
      if (block.hosts().isEmpty() && !entry.file().open() && !gaps(block.range()).isEmpty()) {
        fail(Reasons.missingBlock(block.range().from()), true);
      }
    }
    return state == State.RECEIVING;
  }

  public Entry entry() {
    return entry;
  }

  Landing landing() {
    return landing;
  }

  /** The parts of a range that are still wanted. */
  synchronized List<Range> gaps(Range range) {
    if (state != State.RECEIVING) {
      return List.of();
    }
    List<Range> gaps = new ArrayList<>();
    long next = range.from();
    long first = Objects.requireNonNullElse(spans.floorKey(next), next);
    for (Span span : spans.subMap(first, range.to()).values()) {
      if (span.offset() > next) {
        gaps.add(new Range(next, span.offset()));
      }
      next = Math.max(next, span.end());
    }
    if (next < range.to()) {
      gaps.add(new Range(next, range.to()));
    }
    return gaps;
  }

  /** True for the first caller, if the checksum is still to be had. */
  synchronized boolean volunteerForChecksum() {
    boolean first = checksum == null && !checksumAsked;
    checksumAsked = true;
    return first;
  }

  synchronized void learn(StoredChecksum stored) {
    if (checksum == null || !checksum.exists()) {
      checksum = stored;
    }
  }

  /**
   * Records a fault that may be a worker's, and returns whether the range gets another try. Faults
   * count by range, since one bad worker fails many ranges, and the scheduler retries each
   * elsewhere.
   */
  synchronized boolean mayRetry(Range range) {
    readFaults.add(range);
    return readFaults.stream().filter(range::overlaps).count() < MAX_READ_TRIES;
  }

  /** Takes bytes that were wanted. False if they are the last, and the checksum must come first. */
  synchronized boolean accept(Span span, Landing.Slot slot) {
    if (state != State.RECEIVING) {
      return true;
    }
    StoredChecksum stored = checksum;
    boolean last = span.crc().length() == lacking;
    if (last && stored == null) {
      return false;
    }
    spans.put(span.offset(), span);
    lacking -= span.crc().length();
    if (last && requireNonNull(stored).exists() && !stored.matches(crc())) {
      fail("its bytes do not match the checksum that HDFS keeps for it", false);
      return true;
    }
    if (last) {
      state = State.VERIFIED;
    }
    slot.keep(this, span, last);
    return true;
  }

  /** Of the whole file, once it has all come. */
  public synchronized Crc crc() {
    return spans.values().stream().map(Span::crc).reduce(Crc.EMPTY, Crc::followedBy);
  }

  public synchronized void succeed() {
    if (state == State.VERIFIED) {
      state = State.SETTLED;
      StoredChecksum stored = Objects.requireNonNullElse(checksum, StoredChecksum.NONE);
      if (stored.error() != null) {
        tally.uncompared(entry.file().display(), stored.error());
      }
      tally.delivered(stored.exists() || entry.length() == 0);
    }
  }

  /** What has come is kept for a later run if it is {@code sound}. */
  public synchronized void fail(String reason, boolean sound) {
    if (state != State.SETTLED) {
      state = State.SETTLED;
      tally.undelivered(entry.file().display(), reason, lacking);
      landing.abandon(sound);
    }
  }

  /** Its part goes too, because a full disk needs the room for the other files. */
  public void failToWrite(String reason) {
    fail("its copy cannot be written: " + reason, false);
  }
}
