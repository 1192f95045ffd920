package io.evenkeel.bench;

import java.io.Closeable;
import java.io.IOException;

/** HDFS and YARN that a benchmark started. Closing ends them and deletes their data. */
public interface Cluster extends Closeable {
  /** {@code bin/evenkeel} as a client of this cluster. */
  ProcessSpec evenkeel(Object... words);

  /** {@code hdfs dfs}. */
  ProcessSpec dfs(Object... words);

  /** Starts a standing application, and waits for all of its workers. */
  default Application start(int workers, Object... options) throws IOException {
    return Application.start(this, workers, options);
  }
}
