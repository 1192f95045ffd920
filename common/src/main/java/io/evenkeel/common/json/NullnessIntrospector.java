package io.evenkeel.common.json;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import java.lang.reflect.RecordComponent;
import org.jspecify.annotations.Nullable;

/**
 * Refuses JSON that would put null where a record's type rules it out. A field that a later release
 * adds must be nullable or primitive, or say with {@link JsonSetter} what its absence means.
 */
final class NullnessIntrospector extends JacksonAnnotationIntrospector {
  @Override
  public JsonSetter.Value findSetterInfo(Annotated member) {
    if (member instanceof AnnotatedParameter parameter
        && parameter.getDeclaringClass().isRecord()) {
      RecordComponent[] components = parameter.getDeclaringClass().getRecordComponents();
      if (parameter.getOwner().getParameterCount() == components.length
          && !member.getRawType().isPrimitive()
          && !member.hasAnnotation(JsonSetter.class)
          && !member.hasAnnotation(JsonAnySetter.class)) {
        boolean nullable =
            components[parameter.getIndex()].getAnnotatedType().isAnnotationPresent(Nullable.class);
        return JsonSetter.Value.construct(nullable ? Nulls.DEFAULT : Nulls.FAIL, Nulls.FAIL);
      }
    }
    return super.findSetterInfo(member);
  }
}
