package io.evenkeel.client.export.manifest;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** One line of a manifest. It is written only after the bytes that it speaks of are on disk. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "note")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Note.Written.class, name = "written"),
  @JsonSubTypes.Type(value = Note.Finished.class, name = "finished")
})
public sealed interface Note {
  /**
   * Some bytes are in an unfinished file.
   *
   * @param verified whether they completed a source file, which then passed its check
   */
  record Written(
      @JsonProperty("of") Identity of,
      @JsonProperty("part") String part,
      @JsonProperty("span") Span span,
      @JsonProperty("verified") boolean verified)
      implements Note {
    public Written {
      requireNonNull(of, "of");
      requireNonNull(span, "span");
      if (!StateDirectory.isPartName(part)) {
        throw new IllegalArgumentException("Not the name of a part: " + part);
      }
    }
  }

  /**
   * A file is about to take its name.
   *
   * @param stamp tells it from any other file that may later have that name
   */
  record Finished(@JsonProperty("of") Identity of, @JsonProperty("stamp") String stamp)
      implements Note {
    public Finished {
      requireNonNull(of, "of");
      requireNonNull(stamp, "stamp");
    }
  }
}
