package io.evenkeel.common.json;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.DatabindContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.jsontype.impl.TypeIdResolverBase;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Names in JSON the subtypes of an interface that other modules implement. */
public abstract class KindResolver extends TypeIdResolverBase {
  private final Map<String, Class<?>> classByKind;
  private final Map<Class<?>, String> kindByClass = new HashMap<>();

  protected KindResolver(Map<String, Class<?>> registered) {
    classByKind = new HashMap<>(registered);
    classByKind.forEach((kind, type) -> kindByClass.put(type, kind));
  }

  /** {@code reference} is the subtype that stands for a value too large for a message. */
  protected KindResolver(Map<String, Class<?>> registered, Class<?> reference) {
    this(registered);
    classByKind.put("reference", reference);
    kindByClass.put(reference, "reference");
  }

  @Override
  public String idFromValue(Object value) {
    return idFromValueAndType(value, value.getClass());
  }

  @Override
  public String idFromValueAndType(Object value, Class<?> type) {
    String kind = kindByClass.get(type);
    if (kind == null) {
      throw new IllegalArgumentException(type.getName() + " is not registered");
    }
    return kind;
  }

  /** Jackson refuses an unknown kind when this gives null. */
  @Override
  public @Nullable JavaType typeFromId(DatabindContext context, String kind) {
    Class<?> type = classByKind.get(kind);
    return type == null ? null : context.constructType(type);
  }

  @Override
  public JsonTypeInfo.Id getMechanism() {
    return JsonTypeInfo.Id.CUSTOM;
  }
}
