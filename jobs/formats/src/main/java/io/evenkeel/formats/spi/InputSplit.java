package io.evenkeel.formats.spi;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.annotation.JsonTypeIdResolver;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.io.PinnedFile;
import java.io.IOException;
import java.util.List;
import java.util.function.DoubleConsumer;

/**
 * A part of a {@link Source} that is read apart from the others. It is a run of units, which its
 * format chooses: bytes, rows, or the whole as one. The scheduler may cut it between any two.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.CUSTOM, property = "kind")
@JsonTypeIdResolver(FileFormats.Kinds.class)
public interface InputSplit {
  long units();

  /** The files that it reads. */
  List<PinnedFile> pinned();

  /** What decoding all of it should take on one core. */
  double cpuSeconds();

  /** Some units in words, such as "bytes 0 to 99 of a.csv". */
  String describe(Range units);

  /**
   * Reads some units. Ranges that meet must give each record exactly once.
   *
   * @param progress takes the fraction that is done, every few milliseconds
   */
  ReadResult read(FileSystems fileSystems, Range units, BatchSink sink, DoubleConsumer progress)
      throws IOException;
}
