package io.evenkeel.appmaster.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.appmaster.master.Master;
import io.evenkeel.appmaster.status.ApplicationStatus;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.json.Json;
import io.evenkeel.common.service.EventLoop;
import java.io.IOException;
import java.util.concurrent.CompletionException;

/** The master's page, its JSON and its metrics, by path. */
public final class StatusPages implements Pages {
  private static final String JOBS = "/api/v1/jobs/";

  private final String applicationId;
  private final Master master;
  private final EventLoop loop;

  public StatusPages(String applicationId, Master master, EventLoop loop) {
    this.applicationId = applicationId;
    this.master = master;
    this.loop = loop;
  }

  @Override
  public Answer get(Query request) throws IOException {
    String path = request.path();
    return switch (path) {
      case "/" -> new Document("text/html; charset=utf-8", PageHtml.live());
      case "/api/v1/application" -> json(ApiJson.application(applicationId, status()));
      case "/metrics" -> Metrics.of(status(), master.serviceMetrics());
      default ->
          path.startsWith(JOBS)
              ? job(path.substring(JOBS.length()))
              : new Missing("There is no such page. Try /, /api/v1/application or /metrics.");
    };
  }

  private ApplicationStatus status() {
    return loop.await(master.status());
  }

  private Answer job(String id) {
    try {
      return json(ApiJson.jobWithHistory(loop.await(master.record(id))));
    } catch (CompletionException e) {
      if (!(e.getCause() instanceof BadInputException)) {
        throw e;
      }
      return new Missing("This application has no such job. /api/v1/application lists its jobs.");
    }
  }

  private static Answer json(Object value) {
    return new Document("application/json", new String(Json.write(value), UTF_8));
  }
}
