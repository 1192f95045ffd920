package io.evenkeel.common.json;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import java.lang.reflect.Field;
import java.util.List;

/**
 * Refuses to write a type whose JSON would take a name from Java, since renaming it would then
 * change a stored or wire format. An enum with {@code @JsonValue} supplies its own literals.
 */
final class ExplicitNameChecker extends BeanSerializerModifier {
  private static final long serialVersionUID = 1;

  @Override
  public List<BeanPropertyWriter> changeProperties(
      SerializationConfig config, BeanDescription bean, List<BeanPropertyWriter> writers) {
    for (BeanPropertyDefinition property : bean.findProperties()) {
      // The entries of an any-getter's map are named by their keys.
      if (!property.isExplicitlyNamed() && !isAnyGetter(property)) {
        throw unnamed(bean.getBeanClass(), property.getName());
      }
    }
    JsonTypeInfo subtype = bean.getClassAnnotations().get(JsonTypeInfo.class);
    if (subtype != null
        && subtype.use() != JsonTypeInfo.Id.CUSTOM
        && !isNamedSubtype(config, bean)) {
      throw new IllegalArgumentException(
          bean.getBeanClass().getName() + " needs a name in @JsonSubTypes");
    }
    return writers;
  }

  @Override
  public JsonSerializer<?> modifyEnumSerializer(
      SerializationConfig config, JavaType type, BeanDescription bean, JsonSerializer<?> writer) {
    requireNamedConstants(bean);
    return writer;
  }

  @Override
  public JsonSerializer<?> modifyKeySerializer(
      SerializationConfig config, JavaType type, BeanDescription bean, JsonSerializer<?> writer) {
    requireNamedConstants(bean);
    return writer;
  }

  private static boolean isAnyGetter(BeanPropertyDefinition property) {
    return property.hasGetter() && property.getGetter().hasAnnotation(JsonAnyGetter.class);
  }

  private static boolean isNamedSubtype(SerializationConfig config, BeanDescription bean) {
    return config
        .getSubtypeResolver()
        .collectAndResolveSubtypesByClass(config, bean.getClassInfo())
        .stream()
        .anyMatch(subtype -> subtype.getType().equals(bean.getBeanClass()) && subtype.hasName());
  }

  private static void requireNamedConstants(BeanDescription bean) {
    if (!bean.getType().isEnumType() || bean.findJsonValueAccessor() != null) {
      return;
    }
    for (Field field : bean.getBeanClass().getDeclaredFields()) {
      JsonProperty name = field.getAnnotation(JsonProperty.class);
      if (field.isEnumConstant() && (name == null || name.value().isEmpty())) {
        throw unnamed(bean.getBeanClass(), field.getName());
      }
    }
  }

  private static IllegalArgumentException unnamed(Class<?> type, String member) {
    return new IllegalArgumentException(
        type.getName() + "." + member + " needs a name in @JsonProperty");
  }
}
