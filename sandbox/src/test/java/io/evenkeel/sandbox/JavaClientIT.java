package io.evenkeel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Shell;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The example project, built by a Maven of its own against the installed library. */
@EndToEnd
class JavaClientIT {
  private static final String VERSION = System.getProperty("evenkeel.version");
  private static final String GROUP = "io/evenkeel";

  @Test
  @Tag("long")
  void submitsFollowsCancelsAndHandlesAFailure(TestCluster cluster) throws IOException {
    Shell shell = cluster.shell();
    FileUtils.copyDirectory(
        Shell.CHECKOUT.resolve("examples/java").toFile(), shell.directory().toFile());
    Path repository = repositoryWithTheLibrary(shell.path("repository"));
    Path vectors = Files.writeString(shell.path("vectors.csv"), "1,0\n0,1\n2,0\n0,3\n");

    shell
        .command(Path.of(System.getProperty("maven.home"), "bin/mvn"), "-B", "-q", "--offline")
        .with("-Dmaven.repo.local=" + repository, "compile")
        .env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1")
        .run()
        .assertSuccess();
    Outcome run =
        cluster
            .program("example.Neighbours", vectors.toUri(), cluster.path("out"))
            .inShell(
                "exec \"$JAVA_HOME/bin/java\" $HADOOP_CLIENT_OPTS"
                    + " -cp \"$(yarn classpath):target/classes:target/dependency/*\" \"$@\"")
            .run();

    assertThat(shell.path("target/dependency").toFile().list())
        .as("the library brings no other jar")
        .containsExactly("evenkeel-client-" + VERSION + ".jar");
    assertThat(run.assertSuccess().stdout())
        .contains(
            "Found the neighbours of 4 rows.", "The slow job is CANCELLED.", "FAILED: 1 of 1");
    assertThat(
            cluster.tool("hdfs", "dfs", "-cat", cluster.path("out/neighbours.csv")).run().stdout())
        .endsWith("0,2,1,1.0\n1,3,1,1.0\n2,0,1,1.0\n3,1,1,1.0\n");
  }

  /** What {@code mvn install} would leave, without touching the user's own repository. */
  private static Path repositoryWithTheLibrary(Path repository) throws IOException {
    Path usual = Path.of(System.getProperty("evenkeel.repository"));
    Files.createDirectories(repository.resolve(GROUP));
    for (String parent : new String[] {"", "io"}) {
      try (Stream<Path> groups = Files.list(usual.resolve(parent))) {
        for (Path group : groups.toList()) {
          Path link = repository.resolve(usual.relativize(group));
          if (!Files.exists(link)) {
            Files.createSymbolicLink(link, group);
          }
        }
      }
    }
    install(repository, "evenkeel-parent", Shell.CHECKOUT.resolve("pom.xml"), ".pom");
    install(repository, "evenkeel-client", Shell.CHECKOUT.resolve("client/pom.xml"), ".pom");
    install(repository, "evenkeel-client", Shell.PRODUCT_CLASSES, ".jar");
    return repository;
  }

  private static void install(Path repository, String artifact, Path file, String extension)
      throws IOException {
    Path directory = repository.resolve(Path.of(GROUP, artifact, VERSION));
    Files.copy(
        file, Files.createDirectories(directory).resolve(artifact + "-" + VERSION + extension));
  }
}
