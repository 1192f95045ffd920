package io.evenkeel.bench.balance;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Task durations, and the number of workers that they are meant for.
 *
 * @param optimum the best known finish time on equal workers
 */
record Trace(String name, int workers, double optimum, List<Double> durations) {
  /** Reads a directory's traces.tsv, whose first columns are file, workers and optimum. */
  static List<Trace> in(Path directory) throws IOException {
    List<Trace> traces = new ArrayList<>();
    for (String row :
        Files.readAllLines(directory.resolve("traces.tsv")).stream().skip(1).toList()) {
      String[] cells = row.split("\t", -1);
      List<Double> durations =
          Files.readAllLines(directory.resolve(cells[0])).stream().map(Double::valueOf).toList();
      traces.add(
          new Trace(
              cells[0].replace(".txt", ""),
              Integer.parseInt(cells[1]),
              Double.parseDouble(cells[2]),
              durations));
    }
    return traces;
  }

  /** Stands in where no traces are given. Its optimum is only a lower bound. */
  static Trace logNormal(int tasks, int workers) {
    Random random = new Random(1);
    List<Double> durations =
        Stream.generate(() -> Math.exp(random.nextGaussian())).limit(tasks).toList();
    double total = durations.stream().mapToDouble(Double::doubleValue).sum();
    return new Trace(
        "log-normal", workers, Math.max(total / workers, Collections.max(durations)), durations);
  }

  double[] costs() {
    return durations.stream().mapToDouble(Double::doubleValue).toArray();
  }
}
