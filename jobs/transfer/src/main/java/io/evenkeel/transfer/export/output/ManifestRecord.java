package io.evenkeel.transfer.export.output;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.evenkeel.transfer.export.fetch.ReceivedRange;

/** One line of a manifest. It is written only after the bytes that it describes are on disk. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "note")
@JsonSubTypes({
  @JsonSubTypes.Type(value = ManifestRecord.RangeWritten.class, name = "written"),
  @JsonSubTypes.Type(value = ManifestRecord.FileFinished.class, name = "finished")
})
public sealed interface ManifestRecord {
  /**
   * What a target is a copy of.
   *
   * @param file the target's path, relative to the parent of the state directory
   */
  record Identity(
      @JsonProperty("file") String file,
      @JsonProperty("source") String source,
      @JsonProperty("version") String version) {
    /** The same for every version. */
    Fingerprint key() {
      return Fingerprint.of(file, source);
    }
  }

  /**
   * A range is in a partial file.
   *
   * @param verified whether it completed a source file, which then passed its check
   */
  record RangeWritten(
      @JsonProperty("of") Identity of,
      @JsonProperty("part") String part,
      @JsonProperty("span") ReceivedRange range,
      @JsonProperty("verified") boolean verified)
      implements ManifestRecord {
    public RangeWritten {
      requireNonNull(of, "of");
      requireNonNull(range, "span");
      if (!ResumeDirectory.isPartName(part)) {
        throw new IllegalArgumentException("Not the name of a part: " + part);
      }
    }
  }

  /**
   * A partial file is about to be renamed to its target.
   *
   * @param stamp tells it from any other file that may later have that name
   */
  record FileFinished(@JsonProperty("of") Identity of, @JsonProperty("stamp") String stamp)
      implements ManifestRecord {
    public FileFinished {
      requireNonNull(of, "of");
      requireNonNull(stamp, "stamp");
    }
  }
}
