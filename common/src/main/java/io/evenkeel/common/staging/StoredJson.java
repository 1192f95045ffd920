package io.evenkeel.common.staging;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.json.Json;
import java.io.IOException;

/** The versioned envelope of every record in a staging directory. */
public final class StoredJson {
  private static final int FIRST_VERSION = 1;
  public static final int LATEST_VERSION = 2;

  private record Envelope(
      @JsonProperty("version") int version, @JsonProperty("content") JsonNode content) {}

  private StoredJson() {}

  public static byte[] write(Object content) {
    return write(FIRST_VERSION, content);
  }

  /**
   * For a file that may hold a job's request. Release 0.1.0 does not look at who wrote a request,
   * so only a version that it refuses keeps it from planning one in its own way.
   */
  public static byte[] writeWithRequest(Object content) {
    return write(LATEST_VERSION, content);
  }

  /** Reads a record; {@code origin} names its file in an error. */
  public static <T> T read(byte[] json, Class<T> type, String origin) throws IOException {
    Envelope stored = Json.read(json, Envelope.class);
    checkVersion(stored.version(), origin);
    return Json.read(Json.write(stored.content()), type);
  }

  public static void checkVersion(int version, String origin) {
    if (version < FIRST_VERSION || version > LATEST_VERSION) {
      throw new BadInputException(
          "%s has format version %s, and this release reads up to version %s. Use the release that started the application."
              .formatted(origin, version, LATEST_VERSION));
    }
  }

  private static byte[] write(int version, Object content) {
    // As a field of type Object, the content would lose the name of its subtype.
    return Json.write(new Envelope(version, Json.tree(content)));
  }
}
