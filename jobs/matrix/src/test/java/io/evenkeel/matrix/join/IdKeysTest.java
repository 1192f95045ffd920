package io.evenkeel.matrix.join;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.formats.matrix.IdType;
import io.evenkeel.formats.matrix.RowIds;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class IdKeysTest {
  static Stream<Arguments> ascending() {
    return Stream.of(
        Arguments.of(IdType.STRING, false, texts("", "\0", "10", "9", "A", "a", "aa", "é")),
        Arguments.of(
            IdType.STRING,
            true,
            texts("-100", "-99", "-7", "-0", "0", "+7", "007", "7", "10", "99999999999999999999")),
        Arguments.of(
            IdType.INT64,
            false,
            longs(LongStream.of(Long.MIN_VALUE, -1, 0, 255, 256, Long.MAX_VALUE))),
        Arguments.of(
            IdType.of(IdType.Kind.UINT64),
            false,
            longs(LongStream.of(0, Long.MAX_VALUE, Long.MIN_VALUE, -1))),
        Arguments.of(
            IdType.of(IdType.Kind.FLOAT),
            false,
            longs(
                DoubleStream.of(-1e300, -0.5, 0, 1e-300, 2, Double.NaN)
                    .mapToLong(Double::doubleToLongBits))),
        Arguments.of(
            new IdType(IdType.Kind.DECIMAL, 2, ""),
            false,
            LongStream.of(-1000, -129, 0, 127, 128, 100_000)
                .mapToObj(value -> BigInteger.valueOf(value).toByteArray())
                .toList()));
  }

  @ParameterizedTest
  @MethodSource("ascending")
  void keysAreInTheOrderOfTheirIdsAndGiveThemBack(IdType type, boolean numeric, List<byte[]> ids) {
    IdKeys keys = new IdKeys(type, numeric);
    List<byte[]> made = ids.stream().map(id -> keys.key(type, id)).toList();

    assertThat(made).isSortedAccordingTo(Arrays::compareUnsigned);
    assertThat(made.stream().map(keys::id)).containsExactlyElementsOf(ids);
  }

  @Test
  void idsOfDifferentTypesAreEqualIfTheyPrintAlike() {
    IdKeys keys = IdKeys.of(List.of(RowIds.numbers(1), RowIds.of(List.of("7"))));

    assertThat(keys.key(IdType.INT64, IdType.bytesOf(7)))
        .isEqualTo(keys.key(IdType.STRING, "7".getBytes(UTF_8)))
        .isNotEqualTo(keys.key(IdType.STRING, "07".getBytes(UTF_8)));
  }

  private static List<byte[]> texts(String... ids) {
    return Stream.of(ids).map(id -> id.getBytes(UTF_8)).toList();
  }

  private static List<byte[]> longs(LongStream ids) {
    return ids.mapToObj(IdType::bytesOf).toList();
  }
}
