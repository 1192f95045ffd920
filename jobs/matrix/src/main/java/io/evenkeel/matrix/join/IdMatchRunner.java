package io.evenkeel.matrix.join;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RangeReader;
import io.evenkeel.common.job.Phase;
import io.evenkeel.common.job.RunningAttempt;
import io.evenkeel.common.job.TaskResult;
import io.evenkeel.common.job.WorkerContext;
import io.evenkeel.formats.matrix.IdWriter;
import io.evenkeel.formats.spi.PartOutput;
import io.evenkeel.matrix.shuffle.RunSorter;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Runs one attempt at a {@link IdMatchWork}. */
final class IdMatchRunner {
  /** The most times that the right list may have an id, if each is to be a match. */
  static final int MAX_MATCHES = 1 << 16;

  private static final int BUFFERED_BYTES = 16 << 20;
  private static final int MAX_BUFFERED_EACH = 1 << 17;
  private static final int REPORT_IDS = 1 << 16;

  private final IdMatchWork work;
  private final RunSorter matches;
  private final IdWriter distinctIds;
  private final PriorityQueue<KeyCursor> cursors = new PriorityQueue<>();
  private final int[] rightPlaces;
  private Overlap overlap = Overlap.NONE;
  private @Nullable String overused;
  private long idsRead;
  private long bytesRead;

  private IdMatchRunner(IdMatchWork work, RunSorter matches, IdWriter distinctIds) {
    this.work = work;
    this.matches = matches;
    this.distinctIds = distinctIds;
    this.rightPlaces = new int[work.mode() == IdMatchWork.Mode.EVERY ? MAX_MATCHES : 1];
  }

  static TaskResult run(IdMatchWork work, RunningAttempt attempt, WorkerContext worker)
      throws IOException {
    attempt.enter(Phase.WRITING);
    int range = (int) attempt.seal().from();
    FileSystems fileSystems = worker.fileSystems();
    try (RangeReader file = work.file().open(fileSystems);
        PartOutput out =
            new PartOutput(fileSystems, FileSystems.child(work.directory(), attempt.id()));
        IdWriter ids = new IdWriter(fileSystems, work.directory(), attempt.id() + ".ids")) {
      IdMatchRunner runner = new IdMatchRunner(work, new RunSorter(out), ids);
      runner.open(file, range);
      IdMatchWork.Result result = runner.merge(attempt);
      return new TaskResult(runner.bytesRead, out.finish()).with(IdMatchWork.Result.KEY, result);
    }
  }

  private void open(RangeReader file, int range) throws IOException {
    List<String> bounds = work.bounds();
    byte[] from = HexFormat.of().parseHex(bounds.get(range));
    byte[] to = range + 1 < bounds.size() ? HexFormat.of().parseHex(bounds.get(range + 1)) : null;
    int each = Math.min(MAX_BUFFERED_EACH, BUFFERED_BYTES / work.runs().size());
    long start = 0;
    for (KeyRun run : work.runs()) {
      requeue(new KeyCursor(file, start, run, from, to, each));
      start += run.recordBytes() + run.indexBytes();
    }
  }

  private IdMatchWork.Result merge(RunningAttempt attempt) throws IOException {
    double expectedBytes = (double) work.file().length() / work.bounds().size();
    for (long reported = 0; !cursors.isEmpty() && overused == null; ) {
      matchGroup(cursors.element().key());
      if (idsRead - reported >= REPORT_IDS) {
        reported = idsRead;
        attempt.progress(Math.min(1, (double) bytesRead / expectedBytes));
      }
    }
    return new IdMatchWork.Result(matches.finish(), distinctIds.finish(), overlap, overused);
  }

  /** Takes all the ids that have one key. Those of the right list come first. */
  private void matchGroup(byte[] key) throws IOException {
    Places left = new Places();
    Places right = new Places();
    while (!cursors.isEmpty() && Arrays.equals(cursors.element().key(), key)) {
      KeyCursor cursor = cursors.remove();
      int place = cursor.place();
      requeue(cursor);
      idsRead++;
      bytesRead += KeyRun.OVERHEAD_BYTES + key.length;
      if (place < work.rightCount()) {
        if (right.count < rightPlaces.length) {
          rightPlaces[right.count] = place;
        }
        right.add(place);
      } else if (work.mode() == IdMatchWork.Mode.EVERY && right.count > MAX_MATCHES) {
        overused = work.keys().type().print(work.keys().id(key));
        return;
      } else {
        left.add(place - work.rightCount());
      }
      match(place, right.count);
    }
    if (work.mode() == IdMatchWork.Mode.DISTINCT) {
      distinctIds.add(work.keys().id(key));
    }
    overlap = overlap.plus(left.comparedWith(right));
  }

  private void match(int place, int equalsOnRight) throws IOException {
    if (work.mode() == IdMatchWork.Mode.DISTINCT) {
      matches.add(place, (int) distinctIds.count(), 1);
    } else if (place >= work.rightCount()) {
      for (int i = 0; i < Math.min(equalsOnRight, rightPlaces.length); i++) {
        matches.add(place - work.rightCount(), rightPlaces[i], 1);
      }
    }
  }

  private void requeue(KeyCursor cursor) throws IOException {
    if (cursor.advance()) {
      cursors.add(cursor);
    }
  }

  /** The places of one id in one list, as a count and a hash. */
  private static final class Places {
    int count;
    private long hash;

    void add(int place) {
      count++;
      hash = (Long.rotateLeft(hash, 31) + place + 1) * 0x9E37_79B9_7F4A_7C15L;
    }

    Overlap comparedWith(Places right) {
      boolean shared = count > 0 && right.count > 0;
      return new Overlap(
          shared ? 1 : 0,
          shared ? 0 : 1,
          count == 0 ? 1 : 0,
          shared && hash != right.hash ? 1 : 0,
          count > 1 ? 1 : 0,
          right.count > 1 ? 1 : 0);
    }
  }
}
