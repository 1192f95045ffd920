package io.evenkeel.formats.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.spi.TableOptions.Quote;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded tables with awkward ids, in every dialect, read in ranges that end anywhere. */
class TablePropertyTest {
  private static final int SEEDS = Integer.getInteger("seeds", 80);
  private static final List<String> PIECES =
      List.of(
          "a", "b c", "\"", "\\", ",", ";", "\t", "|", "\n", "\r\n", "#", "7", "1.5", "NA",
          "\u00e9", "[", "x");

  @TempDir Path directory;

  @Test
  void aTableReadsBackOrIsRefusedForItsQuotes() throws IOException {
    int refused = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Table table = new Table(seed);
      try {
        TableReading reading = read(table.bytes(), table.options, seed);
        assertThat(reading.ids).as("seed %d", seed).isEqualTo(table.ids);
        assertThat(reading.values).as("seed %d", seed).isEqualTo(table.values);
      } catch (BadInputException e) {
        assertThat(e).as("seed %d", seed).hasMessageContaining("--quote");
        String quote = " --quote " + table.quote.name().toLowerCase(Locale.ROOT);
        assertThat(read(table.bytes(), table.options + quote, seed).ids)
            .as("seed %d", seed)
            .isEqualTo(table.ids);
        refused++;
      }
    }
    assertThat(refused).isLessThan(SEEDS / 10);
  }

  @Test
  void aTableThatIsCutOffKeepsItsWholeRowsOrIsRefused() throws IOException {
    for (int seed = 0; seed < SEEDS; seed++) {
      Table table = new Table(seed);
      byte[] bytes = table.bytes();
      int length = table.ends.get(1) + new Random(seed).nextInt(bytes.length - table.ends.get(1));
      int whole = (int) table.ends.stream().filter(end -> end <= length).count();
      Optional<TableReading> reading = readIfAble(Arrays.copyOf(bytes, length), table, seed);
      if (reading.isPresent()) {
        assertThat(reading.get().ids).as("seed %d", seed).hasSizeBetween(whole, whole + 1);
        assertThat(reading.get().ids.subList(0, whole))
            .as("seed %d", seed)
            .isEqualTo(table.ids.subList(0, whole));
      }
    }
  }

  @Test
  void aDamagedByteChangesNoOtherRowOrIsRefused() throws IOException {
    for (int seed = 0; seed < SEEDS; seed++) {
      Table table = new Table(seed);
      Random random = new Random(seed);
      byte[] bytes = table.bytes();
      int row = 1 + random.nextInt(table.ids.size() - 1);
      int at = random.nextInt(table.ends.get(row - 1), table.ends.get(row) - 1);
      bytes[at] =
          seed % 2 == 0 ? (byte) "\"\\,\n".charAt(random.nextInt(4)) : (byte) random.nextInt();
      Optional<TableReading> reading = readIfAble(bytes, table, seed);
      if (reading.isPresent()) {
        List<String> others = new ArrayList<>(table.ids);
        others.remove(row);
        assertThat(reading.get().ids).as("seed %d", seed).containsSubsequence(others);
      }
    }
  }

  private Optional<TableReading> readIfAble(byte[] bytes, Table table, int seed)
      throws IOException {
    try {
      return Optional.of(read(bytes, table.options + " --quote " + table.quote.name(), seed));
    } catch (BadInputException e) {
      assertThat(e).hasMessageContaining("in.csv");
      return Optional.empty();
    }
  }

  private TableReading read(byte[] bytes, String options, int seed) throws IOException {
    Random cuts = new Random(seed);
    return new TableReading(
        Files.write(directory.resolve("in.csv"), bytes),
        options,
        () -> 1 + cuts.nextInt(1 + bytes.length / 6));
  }

  /** A table as pandas or Spark would write it. */
  private static final class Table {
    final List<String> ids = new ArrayList<>();
    final List<Double> values = new ArrayList<>();

    /** Where each row ends. */
    final List<Integer> ends = new ArrayList<>();

    final Quote quote;
    final String options;
    private final ByteArrayOutputStream text = new ByteArrayOutputStream();

    Table(int seed) {
      Random random = new Random(new SplittableRandom(seed).nextLong());
      quote = random.nextBoolean() ? Quote.DOUBLE : Quote.BACKSLASH;
      String delimiter = String.valueOf(",\t;|".charAt(random.nextInt(4)));
      String lineEnd = random.nextBoolean() ? "\n" : "\r\n";
      int width = 2 + random.nextInt(3);
      int idCell = random.nextInt(width + 1);
      boolean header = random.nextBoolean();
      options = "--id-column " + (header && random.nextBoolean() ? "key" : idCell + 1);
      if (header) {
        List<String> names = new ArrayList<>(List.of("p", "q", "r", "z").subList(0, width));
        names.add(idCell, "key");
        text.writeBytes((String.join(delimiter, names) + lineEnd).getBytes(UTF_8));
      }
      // Some tables show their first awkward id only beyond the sample.
      int plainRows = seed % 10 == 0 ? 205 : 0;
      for (int row = plainRows + 3 + random.nextInt(8); row > 0; row--) {
        List<String> cells = new ArrayList<>();
        for (int cell = 0; cell < width; cell++) {
          double value =
              random.nextBoolean()
                  ? random.nextGaussian()
                  : Math.scalb(random.nextDouble(), random.nextInt(-300, 300));
          values.add(value);
          cells.add(Double.toString(value));
        }
        String id =
            ids.size() < plainRows
                ? "u" + row
                : random
                    .ints(1 + random.nextInt(4), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(Collectors.joining());
        ids.add(id);
        cells.add(idCell, quoted(id, delimiter));
        text.writeBytes((String.join(delimiter, cells) + lineEnd).getBytes(UTF_8));
        ends.add(text.size());
      }
    }

    byte[] bytes() {
      return text.toByteArray();
    }

    private String quoted(String id, String delimiter) {
      if (Stream.of(delimiter, "\"", "\n", "\t").noneMatch(id::contains)) {
        return id;
      }
      return '"'
          + (quote == Quote.DOUBLE
              ? id.replace("\"", "\"\"")
              : id.replace("\\", "\\\\").replace("\"", "\\\""))
          + '"';
    }
  }
}
