package io.evenkeel.appmaster.history;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Work that went from one worker to another. */
public record Migration(
    @JsonProperty("at") float at,
    @JsonProperty("task") String task,
    @JsonProperty("from") String from,
    @JsonProperty("to") String to,
    @JsonProperty("reason") Reason reason) {
  /** How the policy took work from the worker. */
  public enum Kind {
    @JsonProperty("move")
    MOVE,
    @JsonProperty("swap")
    SWAP,
    @JsonProperty("split")
    SPLIT,
    @JsonProperty("backup")
    SPECULATION
  }

  /**
   * What the decision was predicted to change. All the migrations of one decision share it.
   *
   * @param finishBefore the seconds until the last of the workers concerned would be done
   */
  public record Reason(
      @JsonProperty("remedy") Kind kind,
      @JsonProperty("finishBefore") float finishBefore,
      @JsonProperty("finishAfter") float finishAfter,
      @JsonProperty("entropyBefore") float entropyBefore,
      @JsonProperty("entropyAfter") float entropyAfter) {}
}
