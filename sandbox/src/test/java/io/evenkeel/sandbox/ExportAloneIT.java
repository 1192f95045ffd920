package io.evenkeel.sandbox;

import static io.evenkeel.sandbox.harness.SourceTree.BLOCK;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.sandbox.harness.Command;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.Outcome;
import io.evenkeel.sandbox.harness.Shell;
import io.evenkeel.sandbox.harness.SourceTree;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Exports from HDFS that have an application of their own, or none. */
@EndToEnd
class ExportAloneIT {
  @Test
  @Tag("long")
  void theManualsCrontabRunsInAnEmptyEnvironment(TestCluster cluster) throws Exception {
    SourceTree sales = new SourceTree(cluster, "sales").add("day=1/part-0", 3 * BLOCK);
    sales.add("_hidden/part-1", 10);
    Path backup = cluster.shell().path("backup");
    Files.createDirectories(backup.resolve("sales"));
    Files.writeString(backup.resolve("sales/stale"), "stale");
    String manual = Files.readString(Shell.CHECKOUT.resolve("docs/export.md"));
    String crontab = manual.split("```crontab\n", -1)[1].split("```", -1)[0];
    List<String> lines =
        crontab
            .replace("/usr/lib/jvm/java-17", System.getProperty("java.home"))
            .replace("/etc/hadoop/conf", cluster.confDirectory().toString())
            .replace("/opt/hadoop/bin", cluster.confDirectory().resolveSibling("bin").toString())
            .replace("/opt/evenkeel", "'" + Shell.CHECKOUT + "'")
            .replace(" /warehouse/sales /backup", " " + sales.root() + " " + backup)
            .lines()
            .toList();
    Command cron =
        cluster
            .shell()
            .command("env", "-i")
            .with(lines.subList(0, 3).toArray())
            .with("/bin/sh", "-c", lines.get(3).split(" ", 6)[5]);

    Outcome firstNight = cron.run().assertSuccess();
    Outcome secondNight = cron.run().assertSuccess();

    sales.assertCopiedTo(backup.resolve("sales"), "_hidden/part-1");
    assertThat(firstNight.stderr() + firstNight.stdout() + secondNight.stderr()).isEmpty();

    cluster.fs().delete(sales.path("day=1"), true);
    sales.add("_temporary/part-2", 10);

    assertThat(cron.run().assertStatus(1).stderr()).contains("is still being written");
    assertThat(backup.resolve("sales/day=1/part-0")).exists();
    assertThat(cluster.applications()).hasSize(1);
    assertThat(cluster.awaitEnd(cluster.awaitApplication()).getFinalApplicationStatus())
        .isEqualTo(FinalApplicationStatus.SUCCEEDED);
    assertThat(cluster.staged()).isEmpty();
  }

  @Test
  void unreadableAndUnwritableFilesAreNamedAndSpareTheOthers(TestCluster cluster)
      throws IOException {
    SourceTree tree = new SourceTree(cluster, "tree");
    tree.add("a", 100).add("closed/file", 100).add("large", 65 * BLOCK).add("private", 100);
    tree.add("z", 100);
    cluster.fs().setPermission(tree.path("private"), new FsPermission("600"));
    cluster.fs().setPermission(tree.path("closed"), new FsPermission("700"));
    Path copy = cluster.shell().path("copy");

    // A limit on the size of files fails a write just as a full disk does. At 64 MiB it leaves
    // `yarn jar` room to unpack the jar.
    Outcome outcome =
        cluster
            .evenkeel("export", tree.root(), copy, "--local")
            .env("HADOOP_USER_NAME", "guest")
            .inShell("ulimit -f 65536; exec \"$@\"")
            .run();

    assertThat(outcome.assertStatus(1).stderr())
        .contains(
            "/large: its copy cannot be written",
            "/private: Permission denied",
            "/closed: Permission denied",
            "3 failed");
    tree.assertCopiedTo(copy, "large", "private", "closed/file");
  }

  @Test
  @Tag("long")
  void anErasureCodedFileOutlivesADataNode(TestCluster cluster) throws IOException {
    SourceTree tree = new SourceTree(cluster, "tree").erasureCoded("striped");
    tree.add("striped/file", 9 * BLOCK + 5);
    Path copy = cluster.shell().path("copy");

    MiniDFSCluster.DataNodeProperties stopped = cluster.miniHdfs().stopDataNode(2);
    try {
      cluster.evenkeel("export", tree.root(), copy, "--local").run().assertSuccess();
    } finally {
      cluster.miniHdfs().restartDataNode(stopped, true);
      cluster.miniHdfs().waitActive();
    }

    tree.assertCopiedTo(copy);
  }
}
