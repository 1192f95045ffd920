package io.evenkeel.common.export;

import org.jspecify.annotations.Nullable;

/**
 * The CRC that a file system keeps for a whole file.
 *
 * @param obstacle why there is none, if there should have been
 */
public record StoredChecksum(Type type, int value, @Nullable String obstacle) {
  public static final StoredChecksum NONE = new StoredChecksum(Type.NONE, 0, null);

  /** Which CRC it is. */
  public enum Type {
    CRC32C,
    CRC32,
    NONE
  }

  public boolean exists() {
    return type != Type.NONE;
  }

  public boolean matches(Crc crc) {
    return exists() && value == (type == Type.CRC32C ? crc.crc32c() : crc.crc32());
  }
}
