package io.evenkeel.appmaster.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.rpc.TlsKey;
import io.evenkeel.common.settings.PortRange;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Optional;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.gzip.GzipHandler;
import org.eclipse.jetty.util.Callback;

/** Answers GET with a page. Every answer has a body, because YARN's proxy expects one. */
public final class PageServer extends Handler.Abstract {
  private static final String PLAIN = "text/plain; charset=utf-8";

  private final Pages pages;

  private PageServer(Pages pages) {
    this.pages = pages;
  }

  /** Listens without the application's secret: the pages decide who may see them. */
  public static URI listen(String host, PortRange ports, Optional<TlsKey> tls, Pages pages)
      throws IOException {
    Server server =
        io.evenkeel.common.rpc.Listener.server("page", new GzipHandler(new PageServer(pages)));
    return io.evenkeel.common.rpc.Listener.start(server, new HttpConfiguration(), tls, host, ports)
        .address();
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws IOException {
    Pages.Document document;
    if (HttpMethod.GET.is(request.getMethod()) || HttpMethod.HEAD.is(request.getMethod())) {
      var from = (InetSocketAddress) request.getConnectionMetaData().getRemoteSocketAddress();
      String user =
          Request.getCookies(request).stream()
              .filter(cookie -> cookie.getName().equals("proxy-user"))
              .map(cookie -> URLDecoder.decode(cookie.getValue(), UTF_8))
              .findFirst()
              .orElse(null);
      document =
          prepare(
              pages.get(new Pages.Query(from.getAddress(), user, request.getHttpURI().getPath())),
              response);
    } else {
      response.setStatus(HttpStatus.METHOD_NOT_ALLOWED_405);
      response.getHeaders().put(HttpHeader.ALLOW, "GET, HEAD").put(HttpHeader.CONNECTION, "close");
      document = new Pages.Document(PLAIN, "This page is read-only.");
    }
    response
        .getHeaders()
        .put(HttpHeader.CONTENT_TYPE, document.type())
        .put(HttpHeader.CACHE_CONTROL, "no-store")
        .put("X-Content-Type-Options", "nosniff");
    Content.Sink.write(response, true, document.text(), callback);
    return true;
  }

  private static Pages.Document prepare(Pages.Answer answer, Response response) {
    if (answer instanceof Pages.Redirect redirect) {
      response.setStatus(HttpStatus.FOUND_302);
      response.getHeaders().put(HttpHeader.LOCATION, redirect.to().toASCIIString());
      return new Pages.Document(PLAIN, "See " + redirect.to());
    }
    if (answer instanceof Pages.Missing missing) {
      response.setStatus(HttpStatus.NOT_FOUND_404);
      return new Pages.Document(PLAIN, missing.reason());
    }
    if (answer instanceof Pages.Forbidden forbidden) {
      response.setStatus(HttpStatus.FORBIDDEN_403);
      return new Pages.Document(PLAIN, forbidden.reason());
    }
    return (Pages.Document) answer;
  }
}
