package io.evenkeel.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Closeable;
import java.io.IOException;

/** A standing application. */
public record Application(Cluster cluster, String id) implements Closeable {
  static Application start(Cluster cluster, int workers, Object... options) throws IOException {
    ProcessSpec start = cluster.evenkeel("start", "--workers", workers).and(options);
    Application application = new Application(cluster, start.run().output().strip());
    application.awaitWorkers(workers);
    return application;
  }

  /** Returns when the application has this many workers. */
  public void scale(int workers) throws IOException {
    command("scale", workers).run();
    awaitWorkers(workers);
  }

  /** A command of {@code bin/evenkeel} for this application, which prints JSON. */
  public ProcessSpec command(Object... words) {
    return cluster.evenkeel(words).and("--app", id, "--json");
  }

  /** A link to a file that it serves. */
  public String url(RandomFiles file, Object... options) throws IOException {
    return command("url", file.inHdfs()).and(options).run().json().required("url").asText();
  }

  public JsonNode status() throws IOException {
    // Polled, so it should take little from the containers that are starting.
    return command("status").with("HADOOP_CLIENT_OPTS", "-XX:TieredStopAtLevel=1").run().json();
  }

  @Override
  public void close() throws IOException {
    command("stop").runToTheEnd();
  }

  private void awaitWorkers(int workers) throws IOException {
    Waiting.until(
        workers + " workers in " + id, () -> status().required("workers").size() == workers);
  }
}
