package io.evenkeel.formats.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.parquet.page.Leaf;
import io.evenkeel.formats.parquet.page.ParquetException;
import io.evenkeel.formats.parquet.page.Thrift;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.Set;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;

/**
 * Converts between a column's values and ids. An {@link IdType}'s declaration is the column's own
 * schema element, so ids leave with exactly the type that they came with.
 */
final class IdCodec {
  private static final long JULIAN_EPOCH_DAY = 2_440_588;
  private static final long DAY_NANOS = 86_400_000_000_000L;
  private static final long MAX_DAYS = Long.MAX_VALUE / DAY_NANOS - 1;

  private final SchemaElement element;
  private final ValueKind kind;

  IdCodec(SchemaElement element) {
    this.element = element;
    this.kind = ValueKind.of(element);
  }

  /** Empty if the leaf cannot name rows. */
  static Optional<IdType> typeOf(Leaf leaf) {
    SchemaElement element = leaf.element();
    boolean narrow = leaf.width() == Integer.BYTES;
    IdType.Kind kind =
        switch (ValueKind.of(element)) {
          case BOOLEAN -> IdType.Kind.BOOLEAN;
          case SIGNED -> narrow ? IdType.Kind.INT32 : IdType.Kind.INT64;
          case UNSIGNED -> narrow ? IdType.Kind.INT64 : IdType.Kind.UINT64;
          case FLOAT -> IdType.Kind.FLOAT;
          case DECIMAL -> IdType.Kind.DECIMAL;
          case TEXT -> IdType.Kind.STRING;
          case BYTES -> leaf.width() > IdType.MAX_BYTES ? null : IdType.Kind.BINARY;
          case UUID -> IdType.Kind.UUID;
          case DATE -> IdType.Kind.DATE;
          case TIME -> IdType.Kind.TIME;
          case TIMESTAMP -> ValueKind.isUtc(element) ? IdType.Kind.INSTANT : IdType.Kind.TIMESTAMP;
          case FLOAT16, INVALID -> null;
        };
    return Optional.ofNullable(kind)
        .map(known -> new IdType(known, ValueKind.scale(element), declare(element)));
  }

  /** The type that holds the ids of both, if there is one. */
  static Optional<IdType> common(IdType one, IdType other) {
    if (one.equals(other)) {
      return Optional.of(one);
    }
    if (one.kind() == other.kind() && one.scale() == other.scale()) {
      return Optional.of(new IdType(one.kind(), one.scale(), ""));
    }
    Set<IdType.Kind> integers = Set.of(IdType.Kind.INT32, IdType.Kind.INT64);
    return integers.contains(one.kind()) && integers.contains(other.kind())
        ? Optional.of(IdType.INT64)
        : Optional.empty();
  }

  /** The column for ids of a type, which has yet to be named. */
  static SchemaElement elementOf(IdType type) {
    if (!type.declaration().isEmpty()) {
      return Thrift.decode(Base64.getDecoder().decode(type.declaration()), new SchemaElement());
    }
    SchemaElement element = new SchemaElement("");
    TimeUnit unit =
        type.scale() == 3
            ? TimeUnit.MILLIS(new MilliSeconds())
            : type.scale() == 6
                ? TimeUnit.MICROS(new MicroSeconds())
                : TimeUnit.NANOS(new NanoSeconds());
    return switch (type.kind()) {
      case STRING ->
          element
              .setType(Type.BYTE_ARRAY)
              .setConverted_type(ConvertedType.UTF8)
              .setLogicalType(LogicalType.STRING(new StringType()));
      case BINARY -> element.setType(Type.BYTE_ARRAY);
      case INT32 -> element.setType(Type.INT32);
      case INT64 -> element.setType(Type.INT64);
      case UINT64 -> element.setType(Type.INT64).setConverted_type(ConvertedType.UINT_64);
      case BOOLEAN -> element.setType(Type.BOOLEAN);
      case FLOAT -> element.setType(Type.DOUBLE);
      case DECIMAL ->
          element
              .setType(Type.BYTE_ARRAY)
              .setConverted_type(ConvertedType.DECIMAL)
              .setPrecision(Math.max(38, type.scale()))
              .setScale(type.scale());
      case DATE -> element.setType(Type.INT32).setConverted_type(ConvertedType.DATE);
      case TIME ->
          element
              .setType(unit.isSetMILLIS() ? Type.INT32 : Type.INT64)
              .setLogicalType(LogicalType.TIME(new TimeType(false, unit)));
      case TIMESTAMP, INSTANT ->
          element
              .setType(Type.INT64)
              .setLogicalType(
                  LogicalType.TIMESTAMP(
                      new TimestampType(type.kind() == IdType.Kind.INSTANT, unit)));
      case UUID ->
          element
              .setType(Type.FIXED_LEN_BYTE_ARRAY)
              .setType_length(16)
              .setLogicalType(LogicalType.UUID(new UUIDType()));
    };
  }

  /** The id that is the one value in a little-endian buffer. */
  byte[] decode(ByteBuffer value) throws ParquetException {
    if (kind == ValueKind.DECIMAL) {
      return NumberType.Decimal.unscaled(element.getType(), value, value.remaining()).toByteArray();
    }
    return switch (element.getType()) {
      case BOOLEAN -> IdType.bytesOf(value.get());
      case INT32 ->
          IdType.bytesOf(
              kind == ValueKind.UNSIGNED ? Integer.toUnsignedLong(value.getInt()) : value.getInt());
      case INT96 -> IdType.bytesOf(nanos(value.getLong(), value.getInt() - JULIAN_EPOCH_DAY));
      case FLOAT -> IdType.bytesOf(Double.doubleToLongBits(value.getFloat()));
      case INT64, DOUBLE, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> copy(value);
    };
  }

  void encode(byte[] id, PlainValues out) {
    boolean decimal = kind == ValueKind.DECIMAL;
    switch (element.getType()) {
      case BOOLEAN -> out.add(IdType.longOf(id) != 0);
      case INT32 -> out.add(decimal ? new BigInteger(id).intValueExact() : (int) IdType.longOf(id));
      case INT64 -> out.add(decimal ? new BigInteger(id).longValueExact() : IdType.longOf(id));
      case INT96 -> out.add(julian(IdType.longOf(id)));
      case FLOAT -> out.add((float) Double.longBitsToDouble(IdType.longOf(id)));
      case DOUBLE -> out.add(Double.longBitsToDouble(IdType.longOf(id)));
      case BYTE_ARRAY -> out.add(kind == ValueKind.TEXT ? checkedText(id) : id);
      case FIXED_LEN_BYTE_ARRAY ->
          out.add(decimal ? signExtended(id, element.getType_length()) : id);
    }
  }

  /** Leaves out what differs between two columns of one type. */
  private static String declare(SchemaElement element) {
    SchemaElement type =
        new SchemaElement("")
            .setType(element.getType())
            .setConverted_type(element.getConverted_type());
    if (element.getType() == Type.FIXED_LEN_BYTE_ARRAY) {
      type.setType_length(element.getType_length());
    }
    if (element.isSetLogicalType() && element.getLogicalType().isSet()) {
      type.setLogicalType(element.getLogicalType());
    }
    if (element.getConverted_type() == ConvertedType.DECIMAL) {
      type.setPrecision(element.getPrecision()).setScale(element.getScale());
    }
    try {
      return Base64.getEncoder().encodeToString(Thrift.encode(type));
    } catch (IllegalArgumentException e) {
      // A part of its logical type is newer than the library, so the kind must do.
      return "";
    }
  }

  private static byte[] copy(ByteBuffer value) throws ParquetException {
    if (value.remaining() > IdType.MAX_BYTES) {
      throw new ParquetException(
          "the id is longer than the limit of %s bytes. Name another column with --id-column."
              .formatted(Quantities.number(IdType.MAX_BYTES)));
    }
    byte[] id = new byte[value.remaining()];
    value.get(id);
    return id;
  }

  private static long nanos(long nanosOfDay, long day) throws ParquetException {
    if (Math.abs(day) > MAX_DAYS) {
      throw new ParquetException(
          "an INT96 timestamp can be an id only between 1677 and 2262. Write it with"
              + " spark.sql.parquet.outputTimestampType=TIMESTAMP_MICROS.");
    }
    return day * DAY_NANOS + nanosOfDay;
  }

  private static byte[] julian(long nanos) {
    return ByteBuffer.allocate(12)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(Math.floorMod(nanos, DAY_NANOS))
        .putInt((int) (Math.floorDiv(nanos, DAY_NANOS) + JULIAN_EPOCH_DAY))
        .array();
  }

  private static byte[] signExtended(byte[] bigEndian, int width) {
    byte[] wide = new byte[width];
    Arrays.fill(wide, (byte) (bigEndian[0] >> 7));
    System.arraycopy(bigEndian, 0, wide, width - bigEndian.length, bigEndian.length);
    return wide;
  }

  /** DuckDB would refuse the whole file, and Spark would garble the id. */
  private static byte[] checkedText(byte[] id) {
    int bits = 0;
    for (byte next : id) {
      bits |= next;
    }
    if (bits < 0 && !Arrays.equals(id, new String(id, UTF_8).getBytes(UTF_8))) {
      throw new BadInputException(
          "The id '%s' is not in UTF-8, as text in Parquet must be. Convert its file with iconv, or write .csv."
              .formatted(new String(id, UTF_8)));
    }
    return id;
  }
}
