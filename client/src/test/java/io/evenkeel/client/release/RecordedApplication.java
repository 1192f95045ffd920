package io.evenkeel.client.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.ipc.StandbyException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationReportResponse;
import org.apache.hadoop.yarn.api.protocolrecords.GetApplicationsResponse;
import org.apache.hadoop.yarn.api.protocolrecords.KillApplicationResponse;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.ipc.YarnRPC;
import org.apache.hadoop.yarn.util.Records;

/**
 * An application of release 0.1.0 as a client meets it: its staging directory, a master that gives
 * the recorded replies, and a ResourceManager that knows its state.
 */
final class RecordedApplication implements AutoCloseable {
  static final String STANDING = "application_1798521134433_0001";
  static final String UNCOLLECTED = "application_1798521134433_0002";
  static final String SUCCEEDED_JOB = "job_1412b864d107";
  static final String FAILED_JOB = "job_e029a851934f";
  static final String CANCELLED_JOB = "job_1fe13e0266e2";

  private static final byte[] SECRET = new byte[32];
  private static final Map<String, String> WATCH_REPLIES =
      Map.of(
          SUCCEEDED_JOB,
          "watch-succeeded",
          FAILED_JOB,
          "watch-failed",
          CANCELLED_JOB,
          "watch-cancelled");

  private final Fixtures fixtures;
  private final String id;
  private final Path staging;
  private final HttpServer master;
  private final Server resourceManager;
  private final List<String> calls = new CopyOnWriteArrayList<>();
  private volatile FinalApplicationStatus ending = FinalApplicationStatus.UNDEFINED;
  private volatile YarnApplicationState state = YarnApplicationState.RUNNING;

  private final AtomicInteger reportsLeft = new AtomicInteger(Integer.MAX_VALUE);

  RecordedApplication(Fixtures fixtures, Path root, String id) throws IOException {
    this.fixtures = fixtures;
    this.id = id;
    this.staging = root.resolve("staging").resolve(id);
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    master = HttpServer.create(anyPort, 0);
    master.createContext("/", this::answer);
    master.start();
    Configuration configuration = new Configuration();
    resourceManager =
        YarnRPC.create(configuration)
            .getServer(ApplicationClientProtocol.class, yarn(), anyPort, configuration, null, 1);
    resourceManager.start();
    fixtures.define("APP", id);
    fixtures.define("MASTER", "http://127.0.0.1:" + master.getAddress().getPort());
    if (id.equals(STANDING)) {
      fixtures.copy("standing", staging);
      Files.write(staging.resolve("secret"), SECRET);
    } else {
      fixtures.copy("uncollected", staging);
      end(FinalApplicationStatus.SUCCEEDED);
    }
  }

  Evenkeel run(Object... words) {
    return Evenkeel.run(
        Stream.concat(
                Stream.of(words),
                Stream.of(
                    "--json",
                    "--staging-dir",
                    staging.getParent().toUri(),
                    "-Devenkeel.start-timeout=20s",
                    "-Dyarn.resourcemanager.address=127.0.0.1:" + resourceManager.getPort()))
            .toArray());
  }

  Path staging() {
    return staging;
  }

  /** The routes of the master that were called. */
  List<String> calls() {
    return calls;
  }

  /** YARN has yet to start the next master. */
  void loseMaster() {
    state = YarnApplicationState.ACCEPTED;
  }

  /** The master stops, and the ResourceManager gives one more report before it goes to standby. */
  void loseMasterAndResourceManager() {
    loseMaster();
    master.stop(0);
    reportsLeft.set(1);
  }

  /** From now on YARN says that it has ended, and the master does not answer. */
  void end(FinalApplicationStatus status) {
    ending = status;
  }

  @Override
  public void close() {
    master.stop(0);
    resourceManager.stop();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String route = exchange.getRequestURI().getPath();
      JsonNode question = new ObjectMapper().readTree(exchange.getRequestBody());
      String authorization = exchange.getRequestHeaders().getFirst("Authorization");
      calls.add(route);
      if (ending != FinalApplicationStatus.UNDEFINED) {
        return;
      }
      if (!("Bearer " + HexFormat.of().formatHex(SECRET)).equals(authorization)
          || !isKnown(route, question)) {
        exchange.sendResponseHeaders(400, -1);
        return;
      }
      byte[] reply = reply(route, question).getBytes(UTF_8);
      exchange.sendResponseHeaders(200, reply.length);
      exchange.getResponseBody().write(reply);
    }
  }

  /** Whether 0.1.0 has the route, and the question has every field that it reads. */
  private boolean isKnown(String route, JsonNode question) throws IOException {
    for (Fixtures.Section call : fixtures.sections("surface/rpc.txt")) {
      if (call.heading().startsWith(route + " ")) {
        JsonNode recorded = new ObjectMapper().readTree(call.heading().substring(route.length()));
        return recorded.properties().stream()
            .allMatch(
                field ->
                    question.path(field.getKey()).getNodeType() == field.getValue().getNodeType());
      }
    }
    return false;
  }

  private String reply(String route, JsonNode question) throws IOException {
    String name = route.substring(route.lastIndexOf('/') + 1);
    if (name.equals("stop")) {
      FileUtil.fullyDelete(staging.toFile());
      end(FinalApplicationStatus.SUCCEEDED);
      return "{}";
    }
    String reply = name.equals("watch") ? WATCH_REPLIES.get(question.get("id").asText()) : name;
    return fixtures.text("replies/" + reply + ".json");
  }

  private Object yarn() {
    return Proxy.newProxyInstance(
        getClass().getClassLoader(),
        new Class<?>[] {ApplicationClientProtocol.class},
        (proxy, method, arguments) ->
            switch (method.getName()) {
              case "getApplicationReport" -> GetApplicationReportResponse.newInstance(report());
              case "getApplications" -> GetApplicationsResponse.newInstance(List.of(report()));
              case "forceKillApplication" -> {
                end(FinalApplicationStatus.KILLED);
                yield KillApplicationResponse.newInstance(true);
              }
              default -> throw new UnsupportedOperationException(method.getName());
            });
  }

  private ApplicationReport report() throws IOException {
    if (reportsLeft.getAndDecrement() <= 0) {
      throw new StandbyException("It is not the active one");
    }
    ApplicationReport report = Records.newRecord(ApplicationReport.class);
    report.setApplicationId(ApplicationId.fromString(id));
    report.setUser(UserGroupInformation.getCurrentUser().getShortUserName());
    report.setName("evenkeel");
    report.setQueue("default");
    report.setDiagnostics("");
    report.setFinalApplicationStatus(ending);
    report.setYarnApplicationState(
        switch (ending) {
          case UNDEFINED -> state;
          case KILLED -> YarnApplicationState.KILLED;
          default -> YarnApplicationState.FINISHED;
        });
    return report;
  }
}
