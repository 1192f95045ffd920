package io.evenkeel.common.chronicle;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Work that went from one worker to another. */
public record Migration(float at, String task, String from, String to, Reason reason) {
  /** How the policy relieved the worker. */
  public enum Remedy {
    MOVE,
    SWAP,
    SPLIT,
    BACKUP;

    @JsonValue
    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * What the decision was predicted to change. All the migrations of one decision share it.
   *
   * @param finishBefore the seconds until the last of the workers concerned would be done
   */
  public record Reason(
      Remedy remedy,
      float finishBefore,
      float finishAfter,
      float entropyBefore,
      float entropyAfter) {}
}
