package io.evenkeel.formats.npy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.array.ArrayLayout;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.StoredType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NpyHeaderTest {
  @Property(seed = "1", tries = 200)
  void readsWhatItWrites(
      @ForAll ElementType type,
      @ForAll @LongRange(max = 1L << 30) long rows,
      @ForAll @LongRange(max = 1 << 13) long columns,
      @ForAll boolean vector) {
    Shape shape = vector ? Shape.of(rows) : Shape.of(rows, columns);
    byte[] header = NpyHeader.encode(type, shape);
    assertThat(header.length % 64).isZero();
    assertThat(NpyHeader.parse("m", header).layout())
        .isEqualTo(new ArrayLayout(StoredType.of(type), false, false, shape, header.length, false));
  }

  @Property(seed = "2", tries = 300)
  void readsEveryWritersStyle(
      @ForAll @IntRange(min = 1, max = 3) int version,
      @ForAll @IntRange(max = 5000) int padding,
      @ForAll boolean bigEndian,
      @ForAll boolean fortranOrder,
      @ForAll long style) {
    Random random = new Random(style);
    List<String> entries =
        Arrays.asList(
            "'descr': '" + (bigEndian ? ">" : "<") + "f4'",
            "'fortran_order': " + (fortranOrder ? "True" : "False"),
            "'shape': " + List.of("(4, 12)", "(4L, 12L)", "( 4 , 12 , )").get(random.nextInt(3)));
    Collections.shuffle(entries, random);
    String dictionary =
        ("{" + String.join(", ", entries) + (random.nextBoolean() ? ", }" : "}"))
            .replace("'", random.nextBoolean() ? "'" : "\"")
            .replace(" ", " ".repeat(random.nextInt(3)));
    byte[] header = header(version, dictionary + " ".repeat(padding) + "\n");
    assertThat(NpyHeader.parse("m", header).layout())
        .isEqualTo(
            new ArrayLayout(
                StoredType.FLOAT32,
                bigEndian,
                fortranOrder,
                Shape.of(4, 12),
                header.length,
                false));
  }

  @Property(seed = "3", tries = 2000)
  void aDamagedByteIsHarmlessOrRefusedByName(
      @ForAll @IntRange(max = 127) int place, @ForAll byte value) {
    byte[] header = NpyHeader.encode(ElementType.FLOAT64, Shape.of(30, 40));
    header[place] = value;
    try {
      assertThat(NpyHeader.parse("m.npy", header).layout().dataOffset()).isLessThanOrEqualTo(128);
    } catch (BadInputException e) {
      assertThat(e).hasMessageStartingWith("m.npy ");
    }
  }

  @Property(seed = "4")
  void anyCutIsRefused(@ForAll @IntRange(max = 127) int length) {
    byte[] cut = Arrays.copyOf(NpyHeader.encode(ElementType.FLOAT64, Shape.of(3, 4)), length);
    assertThatThrownBy(() -> NpyHeader.parse("m", cut)).isInstanceOf(BadInputException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          '<c16';            (2, 2);                     complex numbers
          '<M8[ns]';         (2, 2);                     times
          '<f12';            (2, 2);                     floats of another width
          '|O';              (2, 2);                     Python objects
          [('a', '<f8')];    (2,);                       structured array
          '<f8';             (2, 3, 4);                  3-dimensional
          '<f8';             ();                         0-dimensional
          '<f8';             (-1, 2);                    not a list of lengths
          '<f8';             (99999999999999999999, 2);  not a list of lengths
          '<f8';             (4294967296, 4294967296);   limit of 64.0 TiB
          '<f8';             (0, 999999999999999999);    limit of 64.0 TiB
          """)
  void saysWhatItCannotRead(String descr, String shape, String message) {
    byte[] header =
        header(1, "{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + "}");
    assertThatThrownBy(() -> NpyHeader.parse("m", header).layout())
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void refusesAVastHeaderAndAnUnknownVersion() {
    assertThatThrownBy(() -> NpyHeader.parse("m", header(2, " ".repeat(200_000))))
        .hasMessageContaining("limit of 128 KiB");
    assertThatThrownBy(() -> NpyHeader.parse("m", header(4, "{}")))
        .hasMessageContaining("version 4.0");
  }

  private static byte[] header(int version, String text) {
    ByteBuffer bytes =
        ByteBuffer.allocate((version == 1 ? 10 : 12) + text.length())
            .order(ByteOrder.LITTLE_ENDIAN)
            .put("\u0093NUMPY".getBytes(ISO_8859_1))
            .putShort((short) version);
    if (version == 1) {
      bytes.putShort((short) text.length());
    } else {
      bytes.putInt(text.length());
    }
    return bytes.put(text.getBytes(ISO_8859_1)).array();
  }
}
