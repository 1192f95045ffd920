package io.evenkeel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.KnownProduct;
import io.evenkeel.sandbox.harness.Shell;
import io.evenkeel.sandbox.harness.SourceTree;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An application with TLS, YARN's ACLs and a Java of its own. */
@EndToEnd
@Tag("long")
class LockedDownIT {
  @Test
  void runsEncryptedOnAShippedJavaAndShowsItsPageOnlyToViewers(TestCluster cluster)
      throws Exception {
    Shell shell = cluster.shell();
    Path java = Files.createDirectories(shell.path("jdk-17.0.1+1/bin")).resolve("java");
    Files.writeString(
        java,
        "#!/bin/sh\necho 'A shipped Java'\nexec '%s/bin/java' \"$@\"\n"
            .formatted(System.getProperty("java.home")));
    shell
        .command("sh", "-c", "chmod +x jdk*/bin/java && tar czf java.tar.gz jdk*")
        .run()
        .assertSuccess();
    shell
        .command(
            System.getProperty("java.home") + "/bin/keytool",
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=Gateway")
        .with(
            "-ext",
            "san=dns:localhost,ip:127.0.0.2,ip:127.0.0.3",
            "-keystore",
            "gateway.p12",
            "-storepass",
            "operator")
        .run()
        .assertSuccess();
    SourceTree tree = new SourceTree(cluster, "tree").add("large", 9 * SourceTree.BLOCK);
    cluster
        .evenkeel(
            "start",
            "--serve",
            tree.root(),
            "--serve-certificate",
            "gateway.p12",
            "--tls",
            "--workers",
            1,
            "--worker-memory",
            "512m",
            "--java-archive",
            shell.path("java.tar.gz").toUri())
        .with(
            "-Dyarn.acl.enable=true",
            "-Dyarn.admin.acl=admin",
            "-Devenkeel.acl.view.users=guest",
            "-Devenkeel.acl.modify.groups=ops")
        .env("EVENKEEL_KEYSTORE_PASSWORD", "operator")
        .run()
        .assertSuccess();
    ApplicationId id = cluster.awaitApplication();
    KnownProduct product = KnownProduct.small(cluster);

    cluster.evenkeel(product.into(cluster.path("c.npy"))).with("--app", id).run().assertSuccess();
    cluster.evenkeel("export", tree.root(), "copy", "--app", id).run().assertSuccess();

    product.assertIsAt(cluster.fs(), cluster.path("c.npy"));
    tree.assertCopiedTo(shell.path("copy"));
    String link =
        cluster
            .evenkeel("url", tree.path("large"), "--app", id)
            .run()
            .assertSuccess()
            .stdout()
            .strip();
    assertThat(link).startsWith("https://");
    shell.command("curl", "-fsSLk", "-o", "download", link).run().assertSuccess();
    tree.assertIsCopy("large", shell.path("download"));
    ApplicationReport report = cluster.yarn().getApplicationReport(id);
    assertThat(cluster.logs(id)).contains("A shipped Java", "listens at https://");
    assertThatThrownBy(
            () ->
                status(
                    "http://" + report.getHost() + ":" + report.getRpcPort() + "/v1/status",
                    "guest"))
        .isInstanceOf(IOException.class);
    var launch =
        cluster
            .miniYarn()
            .getResourceManager()
            .getRMContext()
            .getRMApps()
            .get(id)
            .getApplicationSubmissionContext()
            .getAMContainerSpec();
    assertThat(launch.getApplicationACLs()).containsEntry(ApplicationAccessType.MODIFY_APP, " ops");
    // This test is on the proxy's host, and so is believed as the proxy is.
    String page = report.getOriginalTrackingUrl();
    assertThat(status(page, report.getUser())).isEqualTo(200);
    assertThat(status(page + "metrics", "guest")).isEqualTo(200);
    assertThat(status(page + "api/v1/application", "stranger")).isEqualTo(403);
    assertThat(status(report.getTrackingUrl(), "guest"))
        .as("the proxy passes on no cookie of the browser's")
        .isEqualTo(403);
  }

  private static int status(String address, String user) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(address)).header("Cookie", "proxy-user=" + user).build();
    return HttpClient.newHttpClient()
        .send(request, HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }
}
