package io.evenkeel.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Closeable;
import java.io.IOException;

/** A standing application. */
public record Application(Cluster cluster, String id) implements Closeable {
  static Application start(Cluster cluster, int workers, Object... options) throws IOException {
    Command start = cluster.evenkeel("start", "--workers", workers).and(options);
    Application application = new Application(cluster, start.run().output().strip());
    Waiting.until(
        workers + " workers in " + application.id(),
        () -> application.status().required("workers").size() == workers);
    return application;
  }

  /** A command of {@code bin/evenkeel} for this application, which prints JSON. */
  public Command command(Object... words) {
    return cluster.evenkeel(words).and("--app", id, "--json");
  }

  public JsonNode status() throws IOException {
    return command("status").run().json();
  }

  @Override
  public void close() throws IOException {
    command("stop").runToTheEnd();
  }
}
