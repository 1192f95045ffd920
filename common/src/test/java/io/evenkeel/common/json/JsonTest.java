package io.evenkeel.common.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonTest {
  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
  @JsonSubTypes(@JsonSubTypes.Type(value = Listed.class, name = "stored"))
  interface Message {}

  record Listed(@JsonProperty("oldName") Renamed newName) implements Message {}

  record Unlisted() implements Message {}

  record PartlyNamed(@JsonProperty("first") int first, int second) {}

  enum Renamed {
    @JsonProperty("OLD")
    NEW
  }

  enum Unnamed {
    CONSTANT
  }

  @Test
  void namesComeFromAnnotationsAlone() throws IOException {
    byte[] json = Json.write(new Listed(Renamed.NEW));

    assertThat(new String(json, UTF_8)).isEqualTo("{\"type\":\"stored\",\"oldName\":\"OLD\"}");
    assertThat(Json.read(json, Message.class)).isEqualTo(new Listed(Renamed.NEW));
  }

  @Test
  void refusesToTakeANameFromJava() {
    assertThatThrownBy(() -> Json.write(new PartlyNamed(1, 2)))
        .hasMessageContaining("PartlyNamed.second needs a name");
    assertThatThrownBy(() -> Json.write(Unnamed.CONSTANT))
        .hasMessageContaining("Unnamed.CONSTANT needs a name");
    assertThatThrownBy(() -> Json.write(Map.of(Unnamed.CONSTANT, 1)))
        .hasMessageContaining("Unnamed.CONSTANT needs a name");
    assertThatThrownBy(() -> Json.write(new Unlisted()))
        .hasMessageContaining("Unlisted needs a name");
  }
}
