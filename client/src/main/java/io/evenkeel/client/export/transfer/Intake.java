package io.evenkeel.client.export.transfer;

/** How much a destination can take. */
public interface Intake {
  /** Whether bytes must wait in memory for those before them, so that parcels must be small. */
  boolean ordered();

  /** Whether it can take another parcel, after those of so many bytes in all. */
  boolean hasRoom(long fedBytes);
}
