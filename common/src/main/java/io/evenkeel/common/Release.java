package io.evenkeel.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The release of Evenkeel that this code belongs to. */
public final class Release {
  public static final String VERSION = readVersion();

  private Release() {}

  private static String readVersion() {
    try (InputStream in = requireNonNull(Release.class.getResourceAsStream("version.txt"))) {
      return new String(in.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
