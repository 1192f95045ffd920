package io.evenkeel.formats.parquet.page;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/** Makes the decoder for each page of a chunk, and holds the buffers that they share. */
final class ValueDecoders {
  private final PageReader pages;
  private final Type type;
  private final int width;
  private ByteBuffer decoded = ByteBuffer.allocate(0);
  private int[] integers = new int[0];

  ValueDecoders(Leaf leaf, PageReader pages) {
    this.pages = pages;
    this.type = leaf.element().getType();
    this.width = leaf.width();
  }

  ValueDecoder of(Encoding encoding, ByteBuffer in) throws ParquetException {
    if (!suits(encoding)) {
      throw ParquetException.unsupported(
          type + " values in the encoding " + encoding,
          "If it is not damaged, write it again with the writer's defaults.");
    }
    return switch (encoding) {
      case PLAIN -> type == Type.BOOLEAN ? booleans(HybridDecoder.bits(in)) : plain(in);
      case RLE, BIT_PACKED -> booleans(HybridDecoder.of(PageFields.takePrefixed(in), 1));
      case PLAIN_DICTIONARY, RLE_DICTIONARY ->
          dictionary(pages.dictionary(), HybridDecoder.of(in, PageFields.unsignedByte(in)));
      case BYTE_STREAM_SPLIT -> streams(in);
      case DELTA_BINARY_PACKED -> deltas(new DeltaDecoder(in));
      case DELTA_LENGTH_BYTE_ARRAY -> byteArrays(in);
      case DELTA_BYTE_ARRAY -> suffixes(in);
    };
  }

  private boolean suits(Encoding encoding) {
    return switch (encoding) {
      case PLAIN -> true;
      case RLE -> type == Type.BOOLEAN;
      case BIT_PACKED -> false;
      case PLAIN_DICTIONARY, RLE_DICTIONARY -> type != Type.BOOLEAN;
      case BYTE_STREAM_SPLIT -> type != Type.BOOLEAN && type != Type.BYTE_ARRAY;
      case DELTA_BINARY_PACKED -> type == Type.INT32 || type == Type.INT64;
      case DELTA_LENGTH_BYTE_ARRAY -> type == Type.BYTE_ARRAY;
      case DELTA_BYTE_ARRAY -> type == Type.BYTE_ARRAY || type == Type.FIXED_LEN_BYTE_ARRAY;
    };
  }

  private ValueDecoder plain(ByteBuffer in) {
    return width == Leaf.VARIABLE
        ? count -> PageFields.takePrefixed(in)
        : count -> PageFields.take(in, (long) count * width);
  }

  private ValueDecoder booleans(HybridDecoder bits) {
    return count -> {
      int[] values = read(bits, count);
      ByteBuffer out = room(count);
      for (int i = 0; i < count; i++) {
        out.put(i, (byte) values[i]);
      }
      return out;
    };
  }

  private ValueDecoder dictionary(Dictionary dictionary, HybridDecoder indices) {
    if (width == Leaf.VARIABLE) {
      return count -> dictionary.byteArray(read(indices, 1)[0]);
    }
    return count -> {
      ByteBuffer out = room(count);
      dictionary.gather(read(indices, count), count, out);
      return out;
    };
  }

  /** Each byte of a value is in another stream. The position is that in the first. */
  private ValueDecoder streams(ByteBuffer in) throws ParquetException {
    if (in.remaining() % width != 0) {
      throw ParquetException.damaged("a page's byte streams differ in length");
    }
    int length = in.remaining() / width;
    ByteBuffer first = in.duplicate().limit(in.position() + length);
    return count -> {
      PageFields.require(first, count);
      ByteBuffer out = room(count);

      for (int stream = 0; stream < width; stream++) {
        int from = first.position() + stream * length;
        for (int i = 0; i < count; i++) {
          out.put(i * width + stream, in.get(from + i));
        }
      }
      first.position(first.position() + count);
      return out;
    };
  }

  private ValueDecoder deltas(DeltaDecoder values) {
    return count -> {
      ByteBuffer out = room(count);
      for (int i = 0; i < count; i++) {
        if (type == Type.INT32) {
          out.putInt(values.nextInt());
        } else {
          out.putLong(values.next());
        }
      }
      return out.flip();
    };
  }

  private static ValueDecoder byteArrays(ByteBuffer in) throws ParquetException {
    DeltaDecoder lengths = DeltaDecoder.take(in);
    return count -> PageFields.take(in, lengths.nextInt());
  }

  private ValueDecoder suffixes(ByteBuffer in) throws ParquetException {
    ValueDecoder values = new PrefixDecoder(DeltaDecoder.take(in), byteArrays(in));
    if (width == Leaf.VARIABLE) {
      return values;
    }
    return count -> {
      ByteBuffer out = room(count);
      for (int i = 0; i < count; i++) {
        ByteBuffer value = values.next(1);
        if (value.remaining() != width) {
          throw ParquetException.damaged("a value has another length than its type");
        }
        out.put(value);
      }
      return out.flip();
    };
  }

  private int[] read(HybridDecoder decoder, int count) throws ParquetException {
    if (integers.length < count) {
      integers = new int[count];
    }
    decoder.read(integers, count);
    return integers;
  }

  private ByteBuffer room(int count) {
    if (decoded.capacity() < count * width) {
      decoded = ByteBuffer.allocate(count * width).order(ByteOrder.LITTLE_ENDIAN);
    }
    return decoded.clear().limit(count * width);
  }

  /** Each value is a prefix of the one before, and a suffix of its own. */
  private static final class PrefixDecoder implements ValueDecoder {
    private final DeltaDecoder prefixes;
    private final ValueDecoder suffixes;
    private byte[] previous = new byte[0];

    PrefixDecoder(DeltaDecoder prefixes, ValueDecoder suffixes) {
      this.prefixes = prefixes;
      this.suffixes = suffixes;
    }

    @Override
    public ByteBuffer next(int count) throws ParquetException {
      int prefix = prefixes.nextInt();
      if (prefix < 0 || prefix > previous.length) {
        throw ParquetException.damaged("a value's prefix is longer than the value before it");
      }
      ByteBuffer suffix = suffixes.next(1);
      previous = Arrays.copyOf(previous, prefix + suffix.remaining());
      suffix.get(previous, prefix, suffix.remaining());
      return ByteBuffer.wrap(previous).order(ByteOrder.LITTLE_ENDIAN);
    }
  }
}
