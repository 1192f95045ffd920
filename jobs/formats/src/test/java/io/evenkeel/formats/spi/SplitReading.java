package io.evenkeel.formats.spi;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.matrix.Shape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** A file, probed and then read split by split with no job around it. */
public final class SplitReading implements BatchSink, Notices {
  private static final FileSystems FILES = new FileSystems(new Configuration(false));

  public final List<Double> values = new ArrayList<>();
  public final StringBuilder notices = new StringBuilder();

  /** Cuts every split after each unit, and returns the shape that was read. */
  public Shape read(Path file) throws IOException {
    Source source = FileFormats.open(FILES, file.toUri(), TableOptions.NONE, this);
    long records = 0;
    for (InputSplit split : source.splits(1)) {
      long lines = 0;
      for (long unit = 0; unit < split.units(); unit++) {
        ReadResult result = split.read(FILES, new Range(unit, unit + 1), this, fraction -> {});
        records += result.records();
        if (result.fault() != null) {
          throw new BadInputException(source.describeFault(result.fault().after(lines), records));
        }
        lines += result.lines();
      }
    }
    source.checkRecords(records);
    return source.shape();
  }

  @Override
  public void values(double[] batch, int count) {
    Arrays.stream(batch, 0, count).forEach(values::add);
  }

  @Override
  public void entries(long[] rows, int[] columns, double[] batch, int count) {
    values(batch, count);
  }

  @Override
  public void say(String message) {
    notices.append(message);
  }

  @Override
  public void warn(String message) {
    notices.append(message);
  }
}
