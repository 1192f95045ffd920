package io.evenkeel.common.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hadoop.io.BoundedByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** The JSON of every message and stored record. */
public final class Json {
  // Unknown fields pass, so that a later release can add some.
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .annotationIntrospector(new NullnessIntrospector())
          .addModule(new SimpleModule().setSerializerModifier(new ExplicitNameChecker()))
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private Json() {}

  /** One line of UTF-8. */
  public static byte[] write(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(
          "Cannot write " + value.getClass() + " as JSON: " + e.getOriginalMessage(), e);
    }
  }

  /** The same to a stream, which stays open. */
  public static void write(Object value, OutputStream out) throws IOException {
    MAPPER.writeValue(out, value);
  }

  /** Whether its JSON has at most this many bytes. A larger value takes no longer to judge. */
  public static boolean fitsIn(int maxBytes, Object value) {
    try {
      MAPPER.writeValue(new BoundedByteArrayOutputStream(maxBytes), value);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** Builds now what reading and writing this type would otherwise build at first use. */
  public static void prepare(Class<?> type) {
    MAPPER.readerFor(type);
    MAPPER.writerFor(type);
  }

  public static JsonNode tree(Object value) {
    return MAPPER.valueToTree(value);
  }

  /** Reads as this type what was read before as plain maps and lists. */
  public static <T> T convert(Object value, Class<T> type) {
    return MAPPER.convertValue(value, type);
  }

  public static <T> T read(byte[] json, Class<T> type) throws IOException {
    return nonNull(MAPPER.readValue(json, type), type);
  }

  public static <T> T read(InputStream json, Class<T> type) throws IOException {
    return nonNull(MAPPER.readValue(json, type), type);
  }

  private static <T> T nonNull(@Nullable T value, Class<T> type) throws IOException {
    if (value == null) {
      throw new IOException("Expected " + type.getSimpleName() + ", found null");
    }
    return value;
  }
}
