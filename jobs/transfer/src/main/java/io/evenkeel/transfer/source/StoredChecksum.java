package io.evenkeel.transfer.source;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * The CRC that a file system keeps for a whole file.
 *
 * @param error why there is none, if there should have been
 */
public record StoredChecksum(
    @JsonProperty("type") Type type,
    @JsonProperty("value") int value,
    @JsonProperty("obstacle") @Nullable String error) {
  public static final StoredChecksum NONE = new StoredChecksum(Type.NONE, 0, null);

  /** Which CRC it is. */
  public enum Type {
    @JsonProperty("CRC32C")
    CRC32C,
    @JsonProperty("CRC32")
    CRC32,
    @JsonProperty("NONE")
    NONE
  }

  public boolean exists() {
    return type != Type.NONE;
  }

  public boolean matches(Crc crc) {
    return exists() && value == (type == Type.CRC32C ? crc.crc32c() : crc.crc32());
  }
}
