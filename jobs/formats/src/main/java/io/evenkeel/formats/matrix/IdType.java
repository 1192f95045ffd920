package io.evenkeel.formats.matrix;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.UUID;

/**
 * The type of a column of ids. An id travels as bytes, whose meaning its {@link Kind} gives. Ids of
 * any two types are the same if they print alike, so a CSV's 7 is a Parquet file's 7.
 *
 * @param scale the digits after the point, of a decimal or of a time's seconds
 * @param declaration the input format's own words for the type, by which it writes the same type
 *     again. It is empty where the kind says all, and nothing else reads it
 */
public record IdType(
    @JsonProperty("kind") Kind kind,
    @JsonProperty("scale") int scale,
    @JsonProperty("declaration") String declaration) {

  /** The most bytes in an id. Any fewer will do, even none, and they may have any values. */
  public static final int MAX_BYTES = 1024;

  public static final IdType STRING = of(Kind.STRING);
  public static final IdType INT64 = of(Kind.INT64);

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** What an id's bytes mean. "A long" is the eight bytes of {@link #bytesOf}. */
  public enum Kind {
    /** Text, byte for byte as the file has it. Every id in a text file is one. */
    @JsonProperty("string")
    STRING,
    /** Any bytes, printed in hexadecimal. */
    @JsonProperty("binary")
    BINARY,
    /** A long that fits in 32 bits, or fewer. */
    @JsonProperty("int32")
    INT32,
    /** A long. It also serves unsigned types of up to 32 bits. */
    @JsonProperty("int64")
    INT64,
    /** A long, read without a sign. */
    @JsonProperty("uint64")
    UINT64,
    /** A long that is 0 or 1. */
    @JsonProperty("boolean")
    BOOLEAN,
    /** A long with the bits of a double, to which a narrower float is widened. */
    @JsonProperty("float")
    FLOAT,
    /** The unscaled value in big-endian two's complement, of any length. */
    @JsonProperty("decimal")
    DECIMAL,
    /** A long of days since 1970. */
    @JsonProperty("date")
    DATE,
    /** A long of 10^-scale seconds since midnight. */
    @JsonProperty("time")
    TIME,
    /** A long of 10^-scale seconds since 1970, in no time zone. */
    @JsonProperty("timestamp")
    TIMESTAMP,
    /** The same in UTC. */
    @JsonProperty("instant")
    INSTANT,
    /** Sixteen bytes, big-endian. */
    @JsonProperty("uuid")
    UUID
  }

  public static IdType of(Kind kind) {
    return new IdType(kind, 0, "");
  }

  public static byte[] bytesOf(long value) {
    byte[] id = new byte[Long.BYTES];
    LONGS.set(id, 0, value);
    return id;
  }

  public static long longOf(byte[] id) {
    return (long) LONGS.get(id, 0);
  }

  /** An id as a text file holds it, before any quoting. */
  public byte[] text(byte[] id) {
    return kind == Kind.STRING ? id : print(id).getBytes(UTF_8);
  }

  /** An id for a message. */
  public String print(byte[] id) {
    return switch (kind) {
      case STRING -> new String(id, UTF_8);
      case BINARY -> HexFormat.of().formatHex(id);
      case INT32, INT64 -> Long.toString(longOf(id));
      case UINT64 -> Long.toUnsignedString(longOf(id));
      case BOOLEAN -> Boolean.toString(longOf(id) != 0);
      case FLOAT -> print(Double.longBitsToDouble(longOf(id)));
      case DECIMAL -> new BigDecimal(new BigInteger(id), scale).toPlainString();
      case DATE -> LocalDate.ofEpochDay(longOf(id)).toString();
      case TIME -> DateTimeFormatter.ISO_LOCAL_TIME.format(time(id));
      case TIMESTAMP -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time(id));
      case INSTANT -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time(id)) + "Z";
      case UUID ->
          new UUID(ByteBuffer.wrap(id).getLong(), ByteBuffer.wrap(id).getLong(Long.BYTES))
              .toString();
    };
  }

  /** Pandas makes floats of a column of integers that had a null, and they still name the same. */
  private static String print(double value) {
    return value == Math.rint(value) && Math.abs(value) < 0x1p63
        ? Long.toString((long) value)
        : NumberOutput.toString(value, true);
  }

  private LocalDateTime time(byte[] id) {
    long perSecond = (long) Math.pow(10, scale);
    long nanos = Math.floorMod(longOf(id), perSecond) * (1_000_000_000 / perSecond);
    return LocalDateTime.ofEpochSecond(
        Math.floorDiv(longOf(id), perSecond), (int) nanos, ZoneOffset.UTC);
  }
}
