package io.evenkeel.matrix.graph;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.matrix.ElementType;
import java.net.URI;

/**
 * The speeds behind a plan's estimates. Only their ratios matter much: the scheduler learns how
 * fast the real workers are.
 */
public final class StandardCosts {
  /** Handing out an attempt, opening its files and reporting its result. */
  public static final double ATTEMPT_SECONDS = 0.03;

  /** BLAS copies each entry of its operands into its own order, in every call. */
  public static final double PACK_SECONDS = 5e-10;

  /** One pass of the product's check over an entry. */
  public static final double CHECK_SECONDS = 8e-10;

  private static final double LOCAL_READ_BYTES_PER_SECOND = 3e9;
  private static final double LOCAL_WRITE_BYTES_PER_SECOND = 1.5e9;
  private static final double LOCAL_WRITE_CALL_SECONDS = 2e-6;
  private static final double REMOTE_READ_BYTES_PER_SECOND = 5e8;
  private static final double REMOTE_WRITE_BYTES_PER_SECOND = 2.5e8;

  /** The first use of memory makes the operating system find and clear it. */
  private static final double FIRST_TOUCH_SECONDS_PER_BYTE = 6e-10;

  private StandardCosts() {}

  public static double readSeconds(URI file, double bytes) {
    return bytes
        / (FileSystems.isLocal(file) ? LOCAL_READ_BYTES_PER_SECOND : REMOTE_READ_BYTES_PER_SECOND);
  }

  public static double writeSeconds(URI file, double bytes) {
    return bytes
        / (FileSystems.isLocal(file)
            ? LOCAL_WRITE_BYTES_PER_SECOND
            : REMOTE_WRITE_BYTES_PER_SECOND);
  }

  public static double flopsPerCoreSecond(ElementType type) {
    return type == ElementType.FLOAT64 ? 6e10 : 1.2e11;
  }

  public static double scratchReadSeconds(double bytes) {
    return bytes / LOCAL_READ_BYTES_PER_SECOND;
  }

  public static double scratchWriteSeconds(double bytes) {
    return bytes / LOCAL_WRITE_BYTES_PER_SECOND;
  }

  /** Passing bytes through the local disk, in so many writes. */
  public static double spillSeconds(double bytes, double writes) {
    return bytes / LOCAL_WRITE_BYTES_PER_SECOND
        + bytes / LOCAL_READ_BYTES_PER_SECOND
        + writes * LOCAL_WRITE_CALL_SECONDS;
  }

  /** What a worker pays once for its buffers. */
  public static double firstTouchSeconds(long bufferBytes) {
    return (double) bufferBytes * FIRST_TOUCH_SECONDS_PER_BYTE;
  }
}
