package io.evenkeel.common.wire;

import java.io.IOException;
import java.util.Map;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands GET and HEAD to a site. No request's body is ever read. */
final class SiteHandler extends Handler.Abstract {
  private static final Logger LOG = LoggerFactory.getLogger(SiteHandler.class);

  private final Visit.Site site;

  SiteHandler(Visit.Site site) {
    this.site = site;
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    Visit visit = new Visit(request, response, callback);
    if (!HttpMethod.GET.is(request.getMethod()) && !HttpMethod.HEAD.is(request.getMethod())) {
      visit.reply(
          HttpStatus.METHOD_NOT_ALLOWED_405,
          Map.of("Allow", "GET, HEAD", "Connection", "close"),
          "This server is read-only.\n");
      return true;
    }
    try {
      site.answer(visit);
    } catch (Refusal e) {
      visit.refuse(e);
    } catch (IOException | RuntimeException e) {
      LOG.warn("{} failed", visit.request(), e);
      visit.refuse(Refusal.of(e));
    }
    return true;
  }
}
