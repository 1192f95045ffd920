package io.evenkeel.formats.array;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.IdColumnSpec;
import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.spi.BatchSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;

/**
 * A vector of fixed-width ids.
 *
 * @param name the array's, within its file
 * @param width the bytes of each
 */
public record IdArray(
    @JsonProperty("name") String name,
    @JsonProperty("segment") FileSegment segment,
    @JsonProperty("dataOffset") long dataOffset,
    @JsonProperty("count") long count,
    @JsonProperty("encoding") Encoding encoding,
    @JsonProperty("width") int width,
    @JsonProperty("bigEndian") boolean bigEndian) {

  /** How an id is stored. Text is padded with zeros. */
  public enum Encoding {
    @JsonProperty("SIGNED")
    SIGNED,
    @JsonProperty("UNSIGNED")
    UNSIGNED,
    @JsonProperty("BYTES")
    BYTES,
    @JsonProperty("UTF_32")
    UTF_32
  }

  public IdArray {
    if (width > Integer.BYTES * IdType.MAX_BYTES) {
      throw tooLong(segment);
    }
    if (width < 1 || count > (segment.bytes() - dataOffset) / width) {
      throw segment.damaged("it is too short for " + Quantities.count(count, "id"));
    }
  }

  /**
   * An array of numbers as ids.
   *
   * @throws BadInputException unless it is a vector of integers
   */
  public static IdArray of(String name, FileSegment segment, ArrayLayout layout) {
    Encoding encoding =
        switch (layout.type()) {
          case INT8, INT16, INT32, INT64 -> Encoding.SIGNED;
          case UINT8, UINT16, UINT32, UINT64 -> Encoding.UNSIGNED;
          default -> throw unfit(segment);
        };
    if (layout.shape().columns() != 1) {
      throw unfit(segment);
    }
    return new IdArray(
        name,
        segment,
        layout.dataOffset(),
        layout.shape().rows(),
        encoding,
        layout.type().bytes(),
        layout.bigEndian());
  }

  IdColumnSpec column() {
    IdType.Kind kind =
        switch (encoding) {
          case SIGNED -> width <= Integer.BYTES ? IdType.Kind.INT32 : IdType.Kind.INT64;
          case UNSIGNED -> width <= Integer.BYTES ? IdType.Kind.INT64 : IdType.Kind.UINT64;
          case BYTES, UTF_32 -> IdType.Kind.STRING;
        };
    return new IdColumnSpec(name, IdType.of(kind));
  }

  void read(FileSystems fileSystems, Range rows, BatchSink sink) throws IOException {
    Range bytes = new Range(dataOffset + rows.from() * width, dataOffset + rows.to() * width);
    ByteOrder order = bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    try (ArrayCursor in = new ArrayCursor(fileSystems, segment, bytes.from(), bytes.to(), order)) {
      for (long row = rows.from(); row < rows.to(); row++) {
        ByteBuffer stored = in.require(width);
        byte[] id =
            switch (encoding) {
              case SIGNED -> IdType.bytesOf(integer(stored));
              case UNSIGNED ->
                  IdType.bytesOf(integer(stored) & (-1L >>> (Long.SIZE - Byte.SIZE * width)));
              case BYTES -> unpadded(stored);
              case UTF_32 -> utf8(stored);
            };
        if (id.length > IdType.MAX_BYTES) {
          throw tooLong(segment);
        }
        sink.id(id);
      }
      in.verify();
    }
  }

  IdArray copiedTo(Map<PinnedFile, PinnedFile> copies) {
    return new IdArray(
        name, segment.copiedTo(copies), dataOffset, count, encoding, width, bigEndian);
  }

  private long integer(ByteBuffer stored) {
    return switch (width) {
      case Byte.BYTES -> stored.get();
      case Short.BYTES -> stored.getShort();
      case Integer.BYTES -> stored.getInt();
      default -> stored.getLong();
    };
  }

  private byte[] unpadded(ByteBuffer stored) {
    byte[] id = new byte[width];
    stored.get(id);
    int length = width;
    while (length > 0 && id[length - 1] == 0) {
      length--;
    }
    return Arrays.copyOf(id, length);
  }

  private byte[] utf8(ByteBuffer stored) {
    int[] points = new int[width / Integer.BYTES];
    int length = 0;
    for (int i = 0; i < points.length; i++) {
      points[i] = stored.getInt();
      if (!Character.isValidCodePoint(points[i])
          || Character.getType(points[i]) == Character.SURROGATE) {
        throw segment.damaged("an id is not valid Unicode");
      }
      length = points[i] == 0 ? length : i + 1;
    }
    return new String(points, 0, length).getBytes(UTF_8);
  }

  private static BadInputException unfit(FileSegment segment) {
    return new BadInputException(
        segment.name() + " cannot give ids. Name a vector of integers or of text.");
  }

  private static BadInputException tooLong(FileSegment segment) {
    return new BadInputException(
        "%s has an id past the limit of %s. Save shorter ids."
            .formatted(segment.name(), Quantities.count(IdType.MAX_BYTES, "byte")));
  }
}
