package io.evenkeel.common.staging;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.json.Json;
import java.io.IOException;

/** The versioned envelope of every record in a staging directory. */
public final class StoredJson {
  private static final int VERSION = 1;

  private record Envelope(
      @JsonProperty("version") int version, @JsonProperty("content") JsonNode content) {}

  private StoredJson() {}

  public static byte[] write(Object content) {
    // As a field of type Object, the content would lose the name of its subtype.
    return Json.write(new Envelope(VERSION, Json.tree(content)));
  }

  /** Reads a record; {@code origin} names its file in an error. */
  public static <T> T read(byte[] json, Class<T> type, String origin) throws IOException {
    Envelope stored = Json.read(json, Envelope.class);
    if (stored.version() != VERSION) {
      throw new BadInputException(
          origin
              + " has format version "
              + stored.version()
              + ", and this release reads version "
              + VERSION
              + ". Use the release that started the application.");
    }
    return Json.read(Json.write(stored.content()), type);
  }
}
