package io.evenkeel.bench;

import java.io.IOException;
import java.util.List;
import org.apache.commons.cli.Option;

/** One subject of {@code bench/run}, listed in {@link BenchMain}. */
public interface Benchmark {
  String name();

  /** The names that {@code --rows} takes. */
  List<String> rows();

  /** Its own options, each made by {@link BenchOptions#option}. */
  List<Option> options();

  /**
   * Measures the wanted rows, and adds them to the trial's report.
   *
   * @throws IOException also when a contestant fails or gives a wrong result
   */
  void run(Trial trial) throws IOException;
}
