package io.evenkeel.common.chronicle;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One worker's part in a job.
 *
 * @param load the predicted seconds of its work, when last measured
 * @param busySeconds on all its attempts, whatever became of them
 * @param speed relative to the average worker, when it last had work; null if it never had any
 * @param left when it was lost or released, if it was
 */
public record Track(
    String worker,
    String host,
    @Nullable String log,
    float load,
    float busySeconds,
    @Nullable Float speed,
    @Nullable Float left,
    List<Span> spans) {
  public Track {
    spans = List.copyOf(spans);
  }
}
