package io.evenkeel.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NumberScannerTest {
  private static final List<String> RUN_PIECES =
      List.of("0", "1", "7", "42", "905", "31415926", ",", ",", ",-", ".", "e", "e-", "x", " ");

  private final NumberScanner plain = new NumberScanner('.', false);

  @Property(seed = "1", tries = 60)
  void agreesWithTheJdkOnAnyDigits(@ForAll long seed) {
    Random random = new Random(seed);
    for (int i = 0; i < 500; i++) {
      String text =
          List.of("", "-", "+").get(random.nextInt(3))
              + digits(random, random.nextInt(random.nextBoolean() ? 3 : 22))
              + (random.nextBoolean() ? "." : "")
              + digits(random, 1 + random.nextInt(22))
              + (random.nextBoolean()
                  ? ""
                  : "e" + random.nextInt(-345, 330) / (1 + random.nextInt(2) * 15));
      check(text);
    }
  }

  @Property(seed = "2", tries = 200)
  void readsBackAnyFloat64AndRoundsHalfwayToEven(@ForAll long seed) {
    Random random = new Random(seed);
    for (int i = 0; i < 50; i++) {
      double value =
          i % 2 == 0 ? Double.longBitsToDouble(random.nextLong()) : random.nextDouble() * 1e17;
      if (Double.isFinite(value)) {
        check(Double.toString(value));
        check(String.format(Locale.ROOT, "%.18e", new BigDecimal(value)));
        check(new BigDecimal(value).add(new BigDecimal(Math.ulp(value) / 2)).toString());
      }
    }
  }

  @Property(seed = "3", tries = 200)
  void readsARunOnlyAsFarAsItsCellsAreNumbers(@ForAll long seed) {
    Random random = new Random(seed);
    for (int i = 0; i < 50; i++) {
      String line =
          random
              .ints(random.nextInt(40), 0, RUN_PIECES.size())
              .mapToObj(RUN_PIECES::get)
              .collect(Collectors.joining());
      String[] cells = line.split(",", -1);
      double[] values = new double[1 + 4];
      byte[] bytes =
          (line + List.of("\n", ",", "7", "e").get(i % 4) + "1,".repeat(20)).getBytes(UTF_8);
      int count = plain.scanRun(bytes, 0, line.length(), ',', values, 1, values.length) - 1;
      for (int cell = 0; cell < count; cell++) {
        assertThat(Double.valueOf(values[1 + cell]))
            .as(line)
            .isEqualTo(Double.valueOf(cells[cell]));
      }
      if (count > 0) {
        assertThat(plain.end())
            .as(line)
            .isEqualTo(String.join(",", List.of(cells).subList(0, count)).length());
      }
    }
  }

  @Test
  void readsAWholeRunOfUsualNumbers() {
    String line = "-0.12345678901234567,12,1.5e-07,.5,1234567.25";
    double[] values = new double[5];
    byte[] bytes = (line + "\n".repeat(30)).getBytes(UTF_8);
    assertThat(plain.scanRun(bytes, 0, line.length(), ',', values, 0, 5)).isEqualTo(5);
    assertThat(values)
        .containsExactly(Stream.of(line.split(",")).mapToDouble(Double::parseDouble).toArray());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".45",
        "-.05",
        "12.",
        "-0",
        "9007199254740993",
        "1e99999999999",
        "0e999",
        "4.9e-324",
        "2.2250738585072011e-308",
        "1.7976931348623159e308",
        "18446744073709551616",
        "9999999999999999999",
        "0.00009999999999999999999",
        "1234567.",
        "12345678.5",
        "17592186044415e-22",
        "1e-23",
        "NaN",
        "-Infinity"
      })
  void readsTheCorners(String text) {
    check(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "", ".", "-", "e5", "1e", "1e+", "--1", "1.2.3", "1d", "1f", "1d5", "0x10", "1_000", "1,5",
        "nano", "in", "\u0661"
      })
  void takesNothingElseForANumber(String text) {
    int length = text.getBytes(UTF_8).length;
    for (String following : List.of("", ";".repeat(30))) {
      assertThat(plain.scan((text + following).getBytes(UTF_8), 0, length)).isNotEqualTo(length);
    }
  }

  private void check(String text) {
    long expected = Double.doubleToLongBits(Double.parseDouble(text));
    assertThat(read(plain, text)).as(text).isEqualTo(expected);
    assertThat(read(new NumberScanner(',', false), text.replace('.', ',')))
        .as(text)
        .isEqualTo(expected);
    assertThat(read(new NumberScanner('.', true), text.replace('e', 'D')))
        .as(text)
        .isEqualTo(expected);
  }

  /** Digits beyond the limit must not count, and with room to spare it reads by words. */
  private static long read(NumberScanner scanner, String text) {
    long bits = read(scanner, text, ";" + "7".repeat(30));
    for (String following :
        List.of("", "7".repeat(30), "7;" + "7".repeat(30), "e1" + ";".repeat(30))) {
      assertThat(read(scanner, text, following)).as(text).isEqualTo(bits);
    }
    return bits;
  }

  private static long read(NumberScanner scanner, String text, String following) {
    byte[] bytes = ("7" + text + following).getBytes(UTF_8);
    assertThat(scanner.scan(bytes, 1, 1 + text.length())).as(text).isEqualTo(1 + text.length());
    return Double.doubleToLongBits(scanner.value());
  }

  private static String digits(Random random, int count) {
    return random.ints(count, 0, 10).mapToObj(Integer::toString).collect(Collectors.joining());
  }
}
