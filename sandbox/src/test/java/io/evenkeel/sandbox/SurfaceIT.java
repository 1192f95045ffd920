package io.evenkeel.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.evenkeel.sandbox.harness.Browser;
import io.evenkeel.sandbox.harness.ControlPort;
import io.evenkeel.sandbox.harness.EndToEnd;
import io.evenkeel.sandbox.harness.Patience;
import io.evenkeel.sandbox.harness.Running;
import io.evenkeel.sandbox.harness.Shell;
import io.evenkeel.sandbox.harness.TestCluster;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The part of release 0.1.0's surface that only a process, a master or a browser can show. */
@EndToEnd
class SurfaceIT {
  private static final java.nio.file.Path RECORDED =
      Shell.CHECKOUT.resolve("client/src/test/resources/release-0.1.0");

  /** A line that begins with {@code $}, and the JSON fields under it. */
  private record Section(String heading, List<String> fields) {
    void check(JsonNode json) {
      assertThat(fields)
          .filteredOn(field -> !has(json, field))
          .as("missing from %s: %s", heading, json)
          .isEmpty();
    }
  }

  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .followRedirects(HttpClient.Redirect.NORMAL)
          .build();

  @Test
  void aMasterHasEveryRouteFieldAndMetric(TestCluster cluster) throws Exception {
    Shell shell = cluster.shell();
    java.nio.file.Path served = Files.createDirectory(shell.path("data"));
    Files.writeString(served.resolve("a.csv"), "1,2\n");
    Files.writeString(shell.path("fails.txt"), "exit 3\n");
    List<Section> commands = sections("cluster-commands.txt", text -> text);

    JsonNode started =
        cluster
            .evenkeel(
                "start",
                "--workers",
                2,
                "--worker-memory",
                "512m",
                "--serve",
                "file://" + served,
                "--json")
            .run()
            .assertSuccess()
            .json();
    ApplicationId id = cluster.awaitApplication();
    JsonNode detached =
        cluster
            .evenkeel("generate", 4, 3, cluster.path("g.npy"), "--app", id, "--detach", "--json")
            .run()
            .assertSuccess()
            .json();
    JsonNode failed =
        cluster
            .evenkeel(
                "run", "fails.txt", "--results", cluster.path("results"), "--app", id, "--json")
            .run()
            .assertStatus(1)
            .json();
    commands.get(0).check(started);
    commands.get(1).check(detached);

    ControlPort port = new ControlPort(cluster, id, new Path(".evenkeel/" + id));
    JsonNode link =
        port.call(
            "/v1/serve/link",
            Map.of("path", served.resolve("a.csv").toUri(), "form", "HTTP", "lifetimeSeconds", 60));
    assertThat(get(URI.create(link.get("url").asText()))).isEqualTo("1,2\n");
    port.awaitStatus(
        "a download and a job that are done",
        status ->
            status.at("/serving/completed").asInt() == 1
                && status.at("/jobs/0/state").asText().equals("succeeded"));
    UnaryOperator<String> fill =
        text ->
            text.replace("@JOB@", detached.get("jobId").asText())
                .replace("@FAILED_JOB@", failed.get("jobId").asText())
                .replace("@ROOT@", shell.directory().toString());

    URI page = URI.create(started.get("page").asText());
    for (Section route : sections("api.txt", fill)) {
      route.check(new ObjectMapper().readTree(get(page.resolve(route.heading()))));
    }
    assertThat(
            get(page.resolve("metrics"))
                .lines()
                .map(line -> line.replaceAll("=\"[^\"]*\"| .*", "")))
        .containsAll(Files.readAllLines(RECORDED.resolve("surface/metrics.txt")));
    for (Section call : sections("rpc.txt", fill)) {
      String[] routeAndQuestion = call.heading().split(" ", 2);
      HttpResponse<String> reply =
          port.post(
              port.address().resolve(routeAndQuestion[0]), routeAndQuestion[1], port.secret());
      assertThat(reply.statusCode()).as("%s: %s", call.heading(), reply.body()).isEqualTo(200);
      call.check(new ObjectMapper().readTree(reply.body()));
    }
    assertThat(cluster.awaitEnd(id).getFinalApplicationStatus())
        .isEqualTo(FinalApplicationStatus.SUCCEEDED);
  }

  @ParameterizedTest
  @ValueSource(ints = {130, 143})
  void signalsHaveTheirStatuses(int status, Shell shell) throws IOException {
    Files.writeString(shell.path("tasks.txt"), "touch " + shell.path("started") + "; sleep 600\n");
    Running run = shell.evenkeel("run", "tasks.txt", "--local").start();
    Patience.await("the command's start").until(() -> Files.exists(shell.path("started")));

    (status == 130 ? run.interrupt() : run.terminate()).awaitExit().assertStatus(status);
  }

  @Test
  void thePageRendersTheDataOfAnOldReport(Shell shell) throws IOException {
    Pattern data = Pattern.compile("<script type=\"application/json\" id=\"report\">.*?</script>");
    String old;
    try (InputStream in =
        new GZIPInputStream(Files.newInputStream(RECORDED.resolve("report.html.gz")))) {
      old =
          data.matcher(new String(in.readAllBytes(), UTF_8))
              .results()
              .findFirst()
              .orElseThrow()
              .group();
    }
    java.nio.file.Path report = shell.path("report.html");
    shell
        .evenkeel(
            "simulate",
            "--tasks",
            RECORDED.resolve("inputs/costs.txt"),
            "--workers",
            2,
            "--report",
            report)
        .run()
        .assertSuccess();
    Files.writeString(
        report, data.matcher(Files.readString(report)).replaceFirst(Matcher.quoteReplacement(old)));

    try (Browser browser = new Browser()) {
      browser.open(report.toUri());

      browser.awaitText("body", "multiply a.csv b.csv d.npy");
      assertThat(browser.texts("#workers tbody tr")).hasSize(2);
      browser.assertNoComplaints();
    }
  }

  private String get(URI address) throws IOException, InterruptedException {
    HttpResponse<String> reply =
        http.send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString());
    assertThat(reply.statusCode()).as("%s", address).isEqualTo(200);
    return reply.body();
  }

  private static List<Section> sections(String file, UnaryOperator<String> fill)
      throws IOException {
    return Stream.of(
            fill.apply(Files.readString(RECORDED.resolve("surface/" + file))).split("\n\n"))
        .map(section -> section.lines().toList())
        .map(
            lines ->
                new Section(
                    lines.get(0).substring(2),
                    lines.stream().filter(line -> line.startsWith("/")).toList()))
        .toList();
  }

  /** A field is a line such as {@code /name number}. An asterisk stands for any element. */
  private static boolean has(JsonNode json, String field) {
    int element = field.indexOf("/*");
    if (element >= 0) {
      for (JsonNode each : json.at(field.substring(0, element))) {
        if (has(each, field.substring(element + 2))) {
          return true;
        }
      }
      return false;
    }
    int space = field.indexOf(' ');
    JsonNode value = json.at(field.substring(0, space));
    String type = field.substring(space + 1);
    return type.equals("null")
        ? !value.isMissingNode()
        : value.getNodeType().name().equalsIgnoreCase(type);
  }
}
