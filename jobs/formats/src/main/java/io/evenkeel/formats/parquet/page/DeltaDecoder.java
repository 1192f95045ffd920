package io.evenkeel.formats.parquet.page;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.column.values.bitpacking.ByteBitPackingForLongLE;

/** DELTA_BINARY_PACKED integers, eight at a time. Those of 32 bits are the low halves. */
final class DeltaDecoder {
  private static final int GROUP = 8;

  private final ByteBuffer in;
  private final long miniblocks;
  private final long miniblockGroups;
  private final long[] deltas = new long[GROUP];
  private long left;
  private long next;
  private long minDelta;
  private ByteBuffer widths = ByteBuffer.allocate(0);
  private int width;
  private long groupsLeft;
  private int deltasUsed = GROUP;

  DeltaDecoder(ByteBuffer in) throws ParquetException {
    this.in = in;
    long blockValues = PageFields.varint(in);
    this.miniblocks = PageFields.varint(in);
    if (blockValues <= 0
        || blockValues > Integer.MAX_VALUE
        || miniblocks <= 0
        || miniblocks > blockValues
        || blockValues % (miniblocks * GROUP) != 0) {
      throw ParquetException.damaged("a page of deltas has blocks of an impossible size");
    }
    this.miniblockGroups = blockValues / miniblocks / GROUP;
    this.left = PageFields.varint(in);
    this.next = PageFields.zigzag(in);
  }

  /** A decoder of the integers at the front of a page, whose position moves past them. */
  static DeltaDecoder take(ByteBuffer page) throws ParquetException {
    DeltaDecoder integers = new DeltaDecoder(page.duplicate());
    DeltaDecoder passing = new DeltaDecoder(page);
    for (long deltas = passing.left - 1; deltas > 0; deltas -= passing.miniblockGroups * GROUP) {
      passing.startMiniblock();
      PageFields.take(page, passing.miniblockGroups * passing.width);
    }
    return integers;
  }

  long next() throws ParquetException {
    if (left <= 0) {
      throw ParquetException.damaged("a page ends before its values do");
    }
    long value = next;
    if (--left > 0) {
      if (deltasUsed == GROUP) {
        unpack();
      }
      next += minDelta + deltas[deltasUsed++];
    }
    return value;
  }

  int nextInt() throws ParquetException {
    return (int) next();
  }

  private void unpack() throws ParquetException {
    if (groupsLeft == 0) {
      startMiniblock();
    }
    PageFields.require(in, width);
    // The unpacker for no bits leaves the array as it was.
    Arrays.fill(deltas, 0);
    ByteBitPackingForLongLE.factory
        .newBytePackerForLong(width)
        .unpack8Values(in, in.position(), deltas, 0);
    in.position(in.position() + width);
    groupsLeft--;
    deltasUsed = 0;
  }

  private void startMiniblock() throws ParquetException {
    if (!widths.hasRemaining()) {
      minDelta = PageFields.zigzag(in);
      widths = PageFields.take(in, miniblocks);
    }
    width = PageFields.unsignedByte(widths);
    if (width > Long.SIZE) {
      throw ParquetException.damaged("a page has deltas of " + width + " bits");
    }
    groupsLeft = miniblockGroups;
  }
}
