package io.evenkeel.matrix.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.matrix.RowIds;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * Turns ids into keys and back. Keys are equal if their ids print alike, and as unsigned bytes they
 * are in the ids' ascending order.
 *
 * @param type that of the ids, or text if they have several
 * @param numeric whether text is in the order of the whole numbers that it spells
 */
record IdKeys(@JsonProperty("type") IdType type, @JsonProperty("numeric") boolean numeric) {
  /** A number's key begins with its sign and the count of its digits. */
  private static final int PREFIX_BYTES = 3;

  static IdKeys of(List<RowIds> lists) {
    IdType first = lists.get(0).type();
    List<IdType> types = lists.stream().map(RowIds::type).toList();
    if (types.stream()
        .allMatch(type -> type.kind() == first.kind() && type.scale() == first.scale())) {
      return new IdKeys(
          first, first.kind() == IdType.Kind.STRING && lists.stream().allMatch(RowIds::integers));
    }
    boolean integers =
        types.stream()
            .allMatch(type -> type.kind() == IdType.Kind.INT32 || type.kind() == IdType.Kind.INT64);
    return new IdKeys(integers ? IdType.INT64 : IdType.STRING, false);
  }

  byte[] key(IdType own, byte[] id) {
    return switch (type.kind()) {
      case STRING -> numeric ? numberKey(id) : own.text(id);
      case BINARY, UUID -> id;
      case DECIMAL -> numberKey(new BigInteger(id).toString().getBytes(UTF_8));
      case UINT64 -> bigEndian(IdType.longOf(id));
      case FLOAT -> {
        // Adding zero makes one id of -0.0 and 0.0, which print alike.
        long bits = Double.doubleToLongBits(Double.longBitsToDouble(IdType.longOf(id)) + 0.0);
        yield bigEndian(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE);
      }
      case INT32, INT64, BOOLEAN, DATE, TIME, TIMESTAMP, INSTANT ->
          bigEndian(IdType.longOf(id) ^ Long.MIN_VALUE);
    };
  }

  /** The id, of {@link #type}, that has this key. */
  byte[] id(byte[] key) {
    return switch (type.kind()) {
      case STRING -> numeric ? numberText(key) : key;
      case BINARY, UUID -> key;
      case DECIMAL -> new BigInteger(new String(numberText(key), UTF_8)).toByteArray();
      case UINT64 -> IdType.bytesOf(ByteBuffer.wrap(key).getLong());
      case FLOAT -> {
        long bits = ByteBuffer.wrap(key).getLong();
        yield IdType.bytesOf(bits < 0 ? bits ^ Long.MIN_VALUE : ~bits);
      }
      case INT32, INT64, BOOLEAN, DATE, TIME, TIMESTAMP, INSTANT ->
          IdType.bytesOf(ByteBuffer.wrap(key).getLong() ^ Long.MIN_VALUE);
    };
  }

  private static byte[] bigEndian(long value) {
    return ByteBuffer.allocate(Long.BYTES).putLong(value).array();
  }

  /**
   * The value, with a negative one's bytes inverted, and then the text, since 007 is not the id 7.
   */
  private static byte[] numberKey(byte[] text) {
    int first = 0;
    while (first < text.length && text[first] <= '0') {
      first++;
    }
    int digits = text.length - first;
    int inversion = text[0] == '-' ? -1 : 0;
    ByteBuffer key = ByteBuffer.allocate(PREFIX_BYTES + digits + text.length);
    key.put((byte) (inversion + 1)).putShort((short) (digits ^ inversion));
    for (int at = first; at < text.length; at++) {
      key.put((byte) (text[at] ^ inversion));
    }
    return key.put(text).array();
  }

  private static byte[] numberText(byte[] key) {
    int digits = ByteBuffer.wrap(key).getShort(1) ^ (key[0] - 1);
    return Arrays.copyOfRange(key, PREFIX_BYTES + digits, key.length);
  }
}
