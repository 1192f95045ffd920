package io.evenkeel.common.lease;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.work.Range;
import java.util.List;

/**
 * Bytes that a client wants: blocks of one large file, or a batch of small files taken as one run.
 * Only the client knows which files they are.
 *
 * @param id above that of every parcel that the client has fed to this job before
 * @param name for people
 * @param files how many files a worker opens for each lease
 * @param decoded whether they are erasure-coded or encrypted
 * @param largestLease in bytes. A block is leased in even pieces of at most this many
 * @param divisible whether the balancer may cut a block at any byte
 * @param blocks rising and disjoint
 */
public record Parcel(
    @JsonProperty("id") long id,
    @JsonProperty("name") String name,
    @JsonProperty("files") int files,
    @JsonProperty("decoded") boolean decoded,
    @JsonProperty("largestLease") long largestLease,
    @JsonProperty("divisible") boolean divisible,
    @JsonProperty("blocks") List<Block> blocks) {
  /** A run of the parcel's bytes, and the hosts that store it. */
  public record Block(
      @JsonProperty("range") Range range, @JsonProperty("hosts") List<String> hosts) {
    public Block {
      requireNonNull(range, "range");
      hosts = List.copyOf(hosts);
    }
  }

  public Parcel {
    blocks = List.copyOf(blocks);
    if (id < 0 || files < 1 || largestLease < 1) {
      throw new IllegalArgumentException("Parcel " + id + " has no files or no lease size");
    }
    for (int i = 1; i < blocks.size(); i++) {
      if (blocks.get(i).range().from() < blocks.get(i - 1).range().to()) {
        throw new IllegalArgumentException("The blocks of parcel " + id + " are out of order");
      }
    }
  }
}
