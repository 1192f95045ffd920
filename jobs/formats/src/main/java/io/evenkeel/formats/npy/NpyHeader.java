package io.evenkeel.formats.npy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.formats.array.ArrayLayout;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.StoredType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The start of a NumPy {@code .npy} file: a magic string, a version, a length and a Python
 * dictionary of that length.
 *
 * @param name the file, for messages
 * @param descr the type, as NumPy spells it
 * @param shape with any number of axes
 * @param dataOffset where the entries begin
 */
public record NpyHeader(
    String name, String descr, boolean fortranOrder, Shape shape, int dataOffset) {
  /** The longest header that is read. NumPy writes 128 bytes for a matrix. */
  public static final int MAX_BYTES = 1 << 17;

  static final String MAGIC = "\u0093NUMPY";

  private static final int ALIGNMENT = 64;
  private static final Pattern DESCR = entry("descr", "u?['\"]([^'\"]{0,40})['\"]");
  private static final Pattern FIELDS = entry("descr", "[\\[({]");
  private static final Pattern ORDER = entry("fortran_order", "(True|False)\\b");
  private static final Pattern SHAPE = entry("shape", "\\(([^()]*+)\\)");
  private static final Pattern LENGTH = Pattern.compile("([0-9]{1,18})[Ll]?");
  private static final Pattern TYPE = Pattern.compile("([<>=|]?)([a-zA-Z?])([0-9]*).*");

  /**
   * Parses the header of an array that has no fields.
   *
   * @param name the file, for messages
   * @param start its first {@link #MAX_BYTES} bytes, or all of a shorter file
   * @throws BadInputException if it is anything else
   */
  public static NpyHeader parse(String name, byte[] start) {
    String text = new String(start, ISO_8859_1);
    if (!text.startsWith(MAGIC)) {
      throw new BadInputException(name + notNpy(text));
    }
    if (start.length < MAGIC.length() + 2 + Integer.BYTES) {
      throw cutOff(name);
    }
    ByteBuffer bytes = ByteBuffer.wrap(start).order(ByteOrder.LITTLE_ENDIAN);
    int major = Byte.toUnsignedInt(bytes.position(MAGIC.length()).get());
    int minor = Byte.toUnsignedInt(bytes.get());
    if (major < 1 || major > 3 || minor != 0) {
      throw new BadInputException(
          "%s is in .npy version %s.%s. Only versions 1.0, 2.0 and 3.0 can be read."
              .formatted(name, major, minor));
    }
    long length =
        major == 1
            ? Short.toUnsignedLong(bytes.getShort())
            : Integer.toUnsignedLong(bytes.getInt());
    long end = bytes.position() + length;
    if (end > MAX_BYTES) {
      throw damaged(name, "it is longer than the limit of " + Quantities.bytes(MAX_BYTES));
    }
    if (end > start.length) {
      throw cutOff(name);
    }
    return parseDictionary(name, text.substring(bytes.position(), (int) end).strip(), (int) end);
  }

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

  /**
   * The matrix or vector that follows.
   *
   * @throws BadInputException if it is anything else
   */
  public ArrayLayout layout() {
    return new ArrayLayout(
            parseType(name, descr), descr.startsWith(">"), fortranOrder, shape, dataOffset, false)
        .checked(name);
  }

  /** The same entries as a vector, in their stored order. */
  public NpyHeader flattened() {
    shape.checkSize(name, ElementType.FLOAT32);
    return new NpyHeader(name, descr, false, Shape.of(shape.entries()), dataOffset);
  }

  private static NpyHeader parseDictionary(String name, String dictionary, int dataOffset) {
    if (!dictionary.startsWith("{") || !dictionary.endsWith("}")) {
      throw damaged(name, "it is not a dictionary");
    }
    if (FIELDS.matcher(dictionary).find()) {
      throw new BadInputException(
          name + " holds a structured array, not a matrix. Save its numbers as one plain array.");
    }
    Shape shape = parseShape(name, value(name, dictionary, SHAPE, "shape"));
    String descr = value(name, dictionary, DESCR, "descr");

    boolean fortranOrder = value(name, dictionary, ORDER, "fortran_order").equals("True");
    return new NpyHeader(name, descr, fortranOrder, shape, dataOffset);
  }

  private static Shape parseShape(String name, String tuple) {
    List<Long> lengths = new ArrayList<>();
    String[] items = tuple.split(",", -1);
    int count = items[items.length - 1].isBlank() ? items.length - 1 : items.length;
    for (int i = 0; i < count; i++) {
      Matcher length = LENGTH.matcher(items[i].strip());
      if (!length.matches()) {
        throw damaged(name, "its shape is not a list of lengths");
      }
      lengths.add(Long.parseLong(length.group(1)));
    }
    return new Shape(lengths);
  }

  private static StoredType parseType(String name, String descr) {
    Matcher parts = TYPE.matcher(descr);
    if (!parts.matches() || !descr.chars().allMatch(c -> c >= ' ' && c <= '~')) {
      throw damaged(name, "its 'descr' names no type");
    }
    return StoredType.named(descr.substring(parts.end(1)))
        .orElseThrow(() -> unsupported(name, descr, parts.group(2)));
  }

  private static BadInputException unsupported(String name, String descr, String kind) {
    String holds =
        switch (kind) {
          case "c" -> "complex numbers";
          case "f" -> "floats of another width";
          case "O" -> "Python objects";
          case "S", "U" -> "text";
          case "M", "m" -> "times";
          default -> "entries of another type";
        };
    String remedy =
        kind.equals("c")
            ? "Save its real and imaginary parts as two matrices."
            : "Convert it with astype('float64') and save it again.";
    return new BadInputException(
        "%s holds %s ('%s'), but only real numbers can be read. %s"
            .formatted(name, holds, descr, remedy));
  }

  private static String notNpy(String start) {
    if (start.isEmpty()) {
      return " is empty. Write the matrix to it with numpy.save.";
    }
    if (start.startsWith("PK\3\4")) {
      return " is a zip archive, such as an .npz file. Rename it to end in .npz.";
    }
    return " is not a NumPy .npy file. Write the matrix with numpy.save.";
  }

  private static Pattern entry(String key, String value) {
    return Pattern.compile("['\"]" + key + "['\"]\\s*+:\\s*+" + value);
  }

  private static String value(String name, String dictionary, Pattern entry, String key) {
    Matcher matcher = entry.matcher(dictionary);
    if (!matcher.find()) {
      throw damaged(name, "it has no valid '" + key + "'");
    }
    return matcher.group(1);
  }

  private static BadInputException cutOff(String name) {
    return new BadInputException(name + " is cut off within its header. Copy or save it again.");
  }

  private static BadInputException damaged(String name, String fault) {
    return new BadInputException(
        name + " has a damaged .npy header: " + fault + ". Copy or save it again.");
  }
}
