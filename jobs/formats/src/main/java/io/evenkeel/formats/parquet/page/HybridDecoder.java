package io.evenkeel.formats.parquet.page;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.column.values.bitpacking.ByteBitPackingBE;
import org.apache.parquet.column.values.bitpacking.ByteBitPackingLE;
import org.apache.parquet.column.values.bitpacking.BytePacker;

/**
 * Parquet's hybrid of run lengths and bit packing, which holds levels, dictionary indices and
 * booleans. A run is passed in one step, so a vector's levels cost the same at any length.
 */
final class HybridDecoder {
  private static final int GROUP = 8;
  private static final int UNPACKED = 32 * GROUP;

  private final ByteBuffer in;
  private final BytePacker packer;
  private final int width;
  private final int[] unpacked = new int[UNPACKED];

  // The values at hand: so many of one, or else the last so many of those that are unpacked.
  private int left;
  private boolean repeating;
  private int repeated;
  private int unpackedEnd;

  /** The groups of the present bit-packed run that are yet to be unpacked. */
  private long groupsLeft;

  private HybridDecoder(ByteBuffer in, BytePacker packer, long groups) {
    this.in = in;
    this.packer = packer;
    this.width = packer.getBitWidth();
    this.groupsLeft = groups;
  }

  static HybridDecoder of(ByteBuffer in, int width) throws ParquetException {
    if (width > Integer.SIZE) {
      throw ParquetException.damaged("a page has indices of " + width + " bits");
    }
    return new HybridDecoder(in, ByteBitPackingLE.factory.newBytePacker(width), 0);
  }

  static HybridDecoder levels(ByteBuffer in, int max) throws ParquetException {
    return of(in, widthOf(max));
  }

  /** The deprecated BIT_PACKED: one run with no header, highest bit first. */
  static HybridDecoder legacyLevels(ByteBuffer page, int max, int count) throws ParquetException {
    ByteBuffer packed = PageFields.take(page, ((long) count * widthOf(max) + 7) / Byte.SIZE);
    return new HybridDecoder(packed, ByteBitPackingBE.factory.newBytePacker(widthOf(max)), count);
  }

  /** PLAIN booleans: one run with no header. */
  static HybridDecoder bits(ByteBuffer in) {
    return new HybridDecoder(in, ByteBitPackingLE.factory.newBytePacker(1), in.remaining());
  }

  int peek() throws ParquetException {
    while (left == 0) {
      refill();
    }
    return repeating ? repeated : unpacked[unpackedEnd - left];
  }

  /** How many equal values are known to come next, from 1 to {@code max}. */
  int peekRun(int max) throws ParquetException {
    int value = peek();
    int limit = Math.min(left, max);
    int run = repeating ? limit : 1;
    while (run < limit && unpacked[unpackedEnd - left + run] == value) {
      run++;
    }
    return run;
  }

  /** Passes values while they equal this one, but at most {@code max}, and returns how many. */
  int skipWhile(int value, int max) throws ParquetException {
    int skipped = 0;
    while (skipped < max && peek() == value) {
      int run = peekRun(max - skipped);
      left -= run;
      skipped += run;
    }
    return skipped;
  }

  void read(int[] into, int count) throws ParquetException {
    for (int done = 0; done < count; ) {
      int first = peek();
      int run = Math.min(left, count - done);
      if (repeating) {
        Arrays.fill(into, done, done + run, first);
      } else {
        System.arraycopy(unpacked, unpackedEnd - left, into, done, run);
      }
      left -= run;
      done += run;
    }
  }

  private void refill() throws ParquetException {
    if (width == 0) {
      repeat(0, Integer.MAX_VALUE);
    } else if (groupsLeft > 0) {
      unpack();
    } else {
      long header = PageFields.varint(in);
      if ((header & 1) == 1) {
        groupsLeft = header >>> 1;
        return;
      }
      int value = 0;
      for (int shift = 0; shift < width; shift += Byte.SIZE) {
        value |= PageFields.unsignedByte(in) << shift;
      }
      repeat(value, (int) Math.min(header >>> 1, Integer.MAX_VALUE));
    }
  }

  private void repeat(int value, int count) {
    repeating = true;
    repeated = value;
    left = count;
  }

  private void unpack() throws ParquetException {
    int groups = (int) Math.min(groupsLeft, Math.min(UNPACKED / GROUP, in.remaining() / width));
    if (groups > 0) {
      for (int group = 0; group < groups; group++) {
        packer.unpack8Values(in, in.position() + group * width, unpacked, group * GROUP);
      }
      in.position(in.position() + groups * width);
      unpackedEnd = groups * GROUP;
      groupsLeft -= groups;
    } else {
      // Some writers leave out the padding of a page's last group.
      PageFields.require(in, 1);
      unpackedEnd = in.remaining() * Byte.SIZE / width;
      packer.unpack8Values(ByteBuffer.allocate(width).put(in), 0, unpacked, 0);
    }
    repeating = false;
    left = unpackedEnd;
  }

  private static int widthOf(int max) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(max);
  }
}
