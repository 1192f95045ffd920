package io.evenkeel.sandbox.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The routes of master and workers, read from the packaged jar so that none can be forgotten. */
public final class DeclaredRoutes {
  private static final Pattern ROUTE = Pattern.compile("(?<!/api)/v1(/[a-z]+)+");

  private DeclaredRoutes() {}

  public static Set<String> all() throws IOException {
    Set<String> routes = new TreeSet<>();
    try (JarFile jar = new JarFile(Shell.PRODUCT_CLASSES.toFile())) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().matches("io/evenkeel/(?!shaded).*\\.class")) {
          String constants = new String(jar.getInputStream(entry).readAllBytes(), ISO_8859_1);
          ROUTE.matcher(constants).results().map(MatchResult::group).forEach(routes::add);
        }
      }
    }
    return routes;
  }
}
