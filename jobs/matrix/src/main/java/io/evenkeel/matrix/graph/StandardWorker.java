package io.evenkeel.matrix.graph;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.matrix.ElementType;
import java.net.URI;

/**
 * The speeds behind a plan's estimates. Only their ratios matter much: the scheduler learns how
 * fast the real workers are.
 */
public final class StandardWorker {
  /** Handing out an attempt, opening its files and reporting its result. */
  public static final double ATTEMPT_SECONDS = 0.03;

  public static final double LOCAL_READ_BYTES_PER_SECOND = 3e9;
  public static final double LOCAL_WRITE_BYTES_PER_SECOND = 1.5e9;

  private StandardWorker() {}

  public static double readSeconds(URI file, double bytes) {
    return bytes / (FileSystems.isLocal(file) ? LOCAL_READ_BYTES_PER_SECOND : 5e8);
  }

  public static double writeSeconds(URI file, double bytes) {
    return bytes / (FileSystems.isLocal(file) ? LOCAL_WRITE_BYTES_PER_SECOND : 2.5e8);
  }

  public static double flopsPerCoreSecond(ElementType type) {
    return type == ElementType.FLOAT64 ? 6e10 : 1.2e11;
  }
}
