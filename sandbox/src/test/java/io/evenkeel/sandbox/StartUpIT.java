package io.evenkeel.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.evenkeel.sandbox.harness.Command;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.KnownProduct;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Patience;
import io.evenkeel.sandbox.harness.Running;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What makes an application start sooner, and that each of those things can be done without. */
@EndToEnd
class StartUpIT {
  private final TestCluster cluster;
  private final FileSystem fs;
  private final KnownProduct product;
  private final Path c;
  private final Path cache;

  StartUpIT(TestCluster cluster) throws IOException {
    this.cluster = cluster;
    this.fs = cluster.fs();
    this.product = KnownProduct.small(cluster);
    this.c = cluster.path("c.npy");
    this.cache = cluster.path("cache");
  }

  @Test
  void aSmallJobRunsInsideItsMaster() throws Exception {
    Outcome outcome = cluster.evenkeel(product.into(c)).run().assertSuccess();

    product.assertIsAt(fs, c);
    assertThat(outcome.stderr()).contains("master runs this small job itself", "Kernel: OpenBLAS");
    assertThat(cluster.containersLaunched(cluster.awaitApplication())).hasSize(1);
  }

  @Test
  @Tag("long")
  void ifThatMasterDiesTheNextStartsAWorker() throws Exception {
    Running client = cluster.evenkeel(product.into(c)).with("--json").start();
    ApplicationId id = cluster.awaitApplication();

    cluster.processes(id).awaitMaster().destroyForcibly();

    assertThat(client.awaitExit().assertSuccess().json().at("/workers/0/id").asText())
        .endsWith("_02_000002");
    product.assertIsAt(fs, c);
  }

  @Test
  @Tag("long")
  void laterContainersShareTheClassesThatTheFirstMasterWithTheirJavaArchived() throws Exception {
    Command multiply =
        cluster
            .evenkeel(product.into(c))
            .with("--workers", 2, "--overwrite", "-Devenkeel.cache-dir=" + cache)
            .with("-Devenkeel.container.java-options=-Xlog:class+load");
    Path expired = new Path(cache, "week-1-a-b");
    FileSystem.mkdirs(fs, cache, new FsPermission((short) 0700));
    fs.mkdirs(expired);

    multiply.run().assertSuccess();
    cluster.processes(cluster.awaitApplication()).awaitNone();
    // An archive is named for its Java, so this is how the cache looks once the nodes have another.
    Path archive = fs.globStatus(new Path(cache, "*/*.jsa"))[0].getPath();
    fs.rename(archive, new Path(archive.getParent(), "1.jsa"));
    multiply.run().assertSuccess();
    cluster.processes(cluster.applications().get(1).getApplicationId()).awaitNone();
    multiply.run().assertSuccess();

    product.assertIsAt(fs, c);
    assertThat(cluster.names(cache)).hasSize(1).doesNotContain(expired.getName());
    assertThat(cluster.logs(cluster.applications().get(2).getApplicationId()).lines())
        .filteredOn(
            line ->
                line.matches(
                    ".* (io.evenkeel.container.Worker|org.apache.hadoop.hdfs.DFSClient) source:"
                        + " .*"))
        .hasSizeGreaterThanOrEqualTo(3)
        .allMatch(line -> line.endsWith("shared objects file (top)"));
  }

  @Test
  @Tag("long")
  void theClientArchivesItsClassesAndItsSiteFilesStillWin() throws Exception {
    java.nio.file.Path home = cluster.shell().path("a \"cache\"");
    java.nio.file.Path loaded = cluster.shell().path("loaded");
    java.nio.file.Path jar = cluster.shell().path("other.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry("core-site.xml"));
      out.write("<configuration/>".getBytes(UTF_8));
    }
    Command list =
        cluster
            .evenkeel("ls", product.a(), "--json")
            .env("EVENKEEL_CLASS_CACHE", "")
            .env("XDG_CACHE_HOME", home)
            .env("HADOOP_CLASSPATH", jar)
            .env("HADOOP_CLIENT_OPTS", "-Xlog:class+load:file=" + loaded + "::filecount=0");

    JsonNode first = list.run().assertSuccess().json();
    list.run().assertSuccess();
    Patience.await("the archive")
        .ignoreExceptions()
        .until(
            () ->
                FileUtils.listFiles(home.toFile(), null, true).stream()
                    .anyMatch(file -> file.getName().equals("archived")));

    assertThat(list.run().assertSuccess().json()).isEqualTo(first);
    assertThat(loaded).content(UTF_8).contains("hdfs.DFSClient source: shared objects file");
    assertThat(list.env("XDG_CACHE_HOME", jar).run().assertSuccess().stderr()).isEmpty();
  }

  @Test
  @Tag("long")
  void aRunThatFailsLeavesNoListOfClasses() {
    java.nio.file.Path home = cluster.shell().path("cache");

    cluster
        .evenkeel("ls", "/missing")
        .env("EVENKEEL_CLASS_CACHE", "")
        .env("XDG_CACHE_HOME", home)
        .run();

    assertThat(FileUtils.listFiles(home.toFile(), null, true))
        .extracting(java.io.File::getName)
        .contains("classpath")
        .noneMatch(name -> name.contains(".list"));
  }

  @Test
  @Tag("long")
  void aCacheThatOthersMayWriteOrThatIsFullIsNotUsed() throws Exception {
    Command multiply =
        cluster.evenkeel(product.into(c)).with("--overwrite", "-Devenkeel.cache-dir=" + cache);
    FileSystem.mkdirs(fs, cache, new FsPermission((short) 0777));
    multiply.run().assertSuccess();
    assertThat(cluster.names(cache)).isEmpty();

    fs.setPermission(cache, new FsPermission((short) 0700));
    cluster.fs().setQuota(cache, 100, 1 << 20);
    multiply.run().assertSuccess();
    assertThat(fs.getContentSummary(cache).getFileCount()).isZero();
    product.assertIsAt(fs, c);
  }
}
