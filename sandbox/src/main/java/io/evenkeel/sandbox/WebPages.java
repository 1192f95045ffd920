package io.evenkeel.sandbox;

import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.nodemanager.webapp.WebServer;
import org.apache.hadoop.yarn.webapp.WebApp;

/**
 * Lets several of YARN's web applications live in one JVM.
 *
 * <p>Each serves its pages through a Guice filter that Jetty constructs, and such a filter uses one
 * static pipeline: that of the application started last. The ResourceManager's port would show a
 * NodeManager's pages. Each application also keeps a filter that does know its own pipeline, and
 * neither Hadoop nor Guice has a public way to hand that over.
 */
final class WebPages {
  private WebPages() {}

  static void separateNode(NodeManager node) {
    node.getServices().stream().filter(WebServer.class::isInstance).forEach(WebPages::separate);
  }

  /** Returns the web application of {@code service}, which now serves its own pages. */
  static WebApp separate(Service service) {
    WebApp application = (WebApp) read(service, "webApp");
    Object pipeline = read(read(application, "guiceFilter"), "injectedPipeline");
    Object serving =
        application
            .httpServer()
            .getWebAppContext()
            .getServletHandler()
            .getFilter("guice")
            .getFilter();
    try {
      FieldUtils.writeField(serving, "injectedPipeline", pipeline, true);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("Cannot give " + application.name() + " its own pages", e);
    }
    return application;
  }

  private static Object read(Object owner, String field) {
    try {
      return FieldUtils.readField(owner, field, true);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("Cannot read " + field + " of " + owner.getClass(), e);
    }
  }
}
