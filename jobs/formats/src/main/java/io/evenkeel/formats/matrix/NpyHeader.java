package io.evenkeel.formats.matrix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.Collectors;

/**
 * The header of an array that a kernel can take as it is.
 *
 * @param dataOffset where the entries begin
 */
public record NpyHeader(
    @JsonProperty("type") ElementType type,
    @JsonProperty("bigEndian") boolean bigEndian,
    @JsonProperty("fortranOrder") boolean fortranOrder,
    @JsonProperty("shape") Shape shape,
    @JsonProperty("dataOffset") int dataOffset) {

  public static final String EXTENSION = ".npy";
  public static final String MAGIC = "\u0093NUMPY";

  private static final int ALIGNMENT = 64;

  /** The version 1.0 header of little-endian entries in C order. */
  public static byte[] encode(ElementType type, Shape shape) {
    String lengths =
        shape.lengths().stream().map(String::valueOf).collect(Collectors.joining(", "));
    String dictionary =
        "{'descr': '<f%s', 'fortran_order': False, 'shape': (%s%s), }"
            .formatted(type.bytes(), lengths, shape.axes() == 1 ? "," : "");
    int prefix = MAGIC.length() + 2 + Short.BYTES;
    String text =
        dictionary + " ".repeat(-(prefix + dictionary.length() + 1) & (ALIGNMENT - 1)) + "\n";
    return ByteBuffer.allocate(prefix + text.length())
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(MAGIC.getBytes(ISO_8859_1))
        .put(new byte[] {1, 0})
        .putShort((short) text.length())
        .put(text.getBytes(ISO_8859_1))
        .array();
  }
}
