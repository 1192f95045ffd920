package io.evenkeel.client.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** Comparisons with recorded JSON, which let fields be added but not removed or changed. */
final class JsonAssertions {
  private JsonAssertions() {}

  /** Each field is a line such as {@code /name number}. An asterisk stands for any element. */
  static void assertHasFields(JsonNode json, List<String> fields, String what) {
    assertThat(fields)
        .filteredOn(field -> !has(json, field))
        .as("missing from %s: %s", what, json)
        .isEmpty();
  }

  static void assertHasValues(JsonNode actual, JsonNode recorded) {
    assertHasValues(actual, recorded, "");
  }

  private static void assertHasValues(JsonNode actual, JsonNode recorded, String path) {
    if (recorded.isObject()) {
      recorded
          .fieldNames()
          .forEachRemaining(
              name -> assertHasValues(actual.path(name), recorded.get(name), path + "/" + name));
    } else if (recorded.isArray()) {
      assertThat(actual.isArray()).as(path).isTrue();
      assertThat(actual.size()).as(path).isEqualTo(recorded.size());
      for (int i = 0; i < recorded.size(); i++) {
        assertHasValues(actual.get(i), recorded.get(i), path + "/" + i);
      }
    } else {
      assertThat(actual.toString()).as(path).isEqualTo(recorded.toString());
    }
  }

  private static boolean has(JsonNode json, String field) {
    int element = field.indexOf("/*");
    if (element >= 0) {
      for (JsonNode each : json.at(field.substring(0, element))) {
        if (has(each, field.substring(element + 2))) {
          return true;
        }
      }
      return false;
    }
    int space = field.indexOf(' ');
    JsonNode value = json.at(field.substring(0, space));
    String type = field.substring(space + 1);
    // A field that was null when it was recorded may have any type.
    return type.equals("null")
        ? !value.isMissingNode()
        : value.getNodeType().name().equalsIgnoreCase(type);
  }
}
