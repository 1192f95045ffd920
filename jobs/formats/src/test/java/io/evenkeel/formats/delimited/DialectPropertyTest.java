package io.evenkeel.formats.delimited;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Seeded tables as each common program saves them read back exactly, with no option for that. */
class DialectPropertyTest {
  private static final int SEEDS = Integer.getInteger("seeds", 12);

  /** A program's delimiter, what it writes for a missing value, and how it writes a row's data. */
  enum Writer {
    PANDAS(",", "", numbers -> String.join(",", numbers)),
    EXCEL_WITH_DECIMAL_COMMAS(";", "", numbers -> String.join(";", numbers).replace('.', ',')),
    R(" ", "NA", numbers -> String.join(" ", numbers)),
    ALIGNED("   ", "NA", numbers -> String.join("    ", numbers)),
    QUOTE_ALL(",", "", numbers -> '"' + String.join("\",\"", numbers) + '"'),
    MYSQL("\t", "\\N", numbers -> String.join("\t", numbers)),
    SQLITE("|", "NULL", numbers -> String.join("|", numbers)),
    HIVE("\1", "\\N", numbers -> String.join("\1", numbers)),
    HIVE_ARRAY("\1", "\\N", numbers -> String.join("\2", numbers)),
    PYTHON_LIST(",", "None", numbers -> "\"[" + String.join(", ", numbers) + "]\""),
    NUMPY_ARRAY(",", "None", numbers -> "\"[" + String.join("\n ", numbers) + "]\""),
    SPARK_VECTOR("\t", "null", numbers -> "[" + String.join(",", numbers) + "]"),
    POSTGRES_ARRAY(",", "NULL", numbers -> "\"{" + String.join(",", numbers) + "}\"");

    private final String delimiter;
    private final String missing;

    // The functions hold no state.
    @SuppressWarnings("ImmutableEnumChecker")
    private final Function<List<String>, String> data;

    Writer(String delimiter, String missing, Function<List<String>, String> data) {
      this.delimiter = delimiter;
      this.missing = missing;
      this.data = data;
    }

    String header(int width) {
      int cells = compareTo(HIVE_ARRAY) >= 0 ? 1 : width;
      return IntStream.range(0, cells)
          .mapToObj(cell -> delimiter + "x" + cell)
          .collect(Collectors.joining("", "Key", ""));
    }
  }

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void readsBackEveryIdAndEveryBit(Writer writer) throws IOException {
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random =
          new Random(new SplittableRandom(31L * seed + writer.name().hashCode()).nextLong());
      int width = 2 + random.nextInt(4);
      List<String> lines = new ArrayList<>();
      boolean header = random.nextBoolean();
      if (header) {
        if (random.nextBoolean()) {
          lines.addAll(List.of("Results", ""));
        }
        lines.add(writer.header(width));
      }
      List<String> ids = new ArrayList<>();
      List<Double> values = new ArrayList<>();
      for (int row = 3 + random.nextInt(6); row > 0; row--) {
        List<String> numbers = new ArrayList<>();
        for (int cell = 0; cell < width; cell++) {
          // The last row is whole, so that something shows the table's width.
          double value = row > 1 && random.nextInt(5) == 0 ? Double.NaN : number(random);
          values.add(value);
          numbers.add(Double.isNaN(value) ? writer.missing : Double.toString(value));
        }
        String id = List.of("007", "ann", "\u00e9", "NA", "u-").get(random.nextInt(5)) + row;
        ids.add(id);
        lines.add(id + writer.delimiter + writer.data.apply(numbers));
        if (random.nextInt(8) == 0) {
          lines.add("");
        }
      }
      String lineEnd = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
      String text = String.join(lineEnd, lines) + (random.nextBoolean() ? lineEnd : "");
      byte[] bytes =
          switch (random.nextInt(4)) {
            case 0 -> text.getBytes(UTF_16);
            case 1 -> ("\ufeff" + text).getBytes(UTF_8);
            default -> text.getBytes(UTF_8);
          };
      TableReading reading =
          new TableReading(
              Files.write(directory.resolve("in"), bytes),
              "--missing nan --id-column " + (header && random.nextBoolean() ? "key" : "1"),
              () -> 1 + random.nextInt(bytes.length / 2));
      assertThat(reading.ids).as(text).isEqualTo(ids);
      assertThat(reading.values).as(text).isEqualTo(values);
    }
  }

  private static double number(Random random) {
    return switch (random.nextInt(3)) {
      case 0 -> random.nextInt(-500, 500) / 4.0;
      case 1 -> random.nextGaussian();
      default -> Math.scalb(random.nextDouble(), random.nextInt(-300, 300));
    };
  }
}
