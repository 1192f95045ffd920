package io.evenkeel.common.chronicle;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import io.evenkeel.common.protocol.Phase;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An attempt on the timeline, or several in a row that are too short to be told apart.
 *
 * @param task the first one, in words
 * @param failures how many of the attempts failed or were lost
 * @param retries how many repeated one that had
 * @param backups how many raced a late one
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Span(
    float start,
    float end,
    String task,
    Ending outcome,
    int attempts,
    int failures,
    int retries,
    int backups,
    List<Phase.Change> phases,
    @Nullable String error) {
  /** What became of it. */
  public enum Ending {
    RUNNING,
    SUCCEEDED,
    FAILED,
    /** With its worker. */
    LOST,
    /** Another attempt finished first, or the job ended. */
    CANCELLED,
    MERGED;

    public boolean isFailure() {
      return this == FAILED || this == LOST;
    }

    @JsonValue
    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public Span {
    phases = List.copyOf(phases);
  }
}
