package io.evenkeel.formats.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.files.FileSystems;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparseMatrixTest {
  private static final FileSystems FILES = new FileSystems(new Configuration(false));

  @TempDir Path directory;

  @Test
  void readsBackAnyRangeOfRowsHoweverTheyWereParted() throws IOException {
    Random random = new Random(1);
    for (int trial = 0; trial < 60; trial++) {
      int[] lengths = random.ints(random.nextInt(30), -3, 6).map(n -> Math.max(0, n)).toArray();
      ElementType type = trial % 2 == 0 ? ElementType.FLOAT64 : ElementType.FLOAT32;
      SparseMatrix matrix = write(lengths, type, () -> random.nextInt(8));
      try (SparseReader reader = new SparseReader(FILES, matrix)) {
        for (int range = 0; range < 5; range++) {
          int from = random.nextInt(lengths.length + 1);
          assertRows(reader, lengths, from, random.nextInt(from, lengths.length + 1), random);
          assertThat(reader.weightBefore(from, new RowWeight(1, true)))
              .isEqualTo(from + Arrays.stream(lengths, 0, from).sum());
        }
      }
    }
  }

  @Test
  void readsRowsAndRunsOfRowsLongerThanItsBuffers() throws IOException {
    int[] lengths = new int[150_000];
    Arrays.fill(lengths, 1);
    lengths[7] = 300_001;
    try (SparseReader reader =
        new SparseReader(FILES, write(lengths, ElementType.FLOAT64, () -> 140_000))) {
      reader.seek(0, lengths.length);
      long right = 0;
      while (reader.nextRow()) {
        for (int i = 0; reader.nextEntry(); i++) {
          right += reader.column() == 3 * i && reader.value() == value(reader.row(), i) ? 1 : 0;
        }
      }
      assertThat(right).isEqualTo(450_000);
    }
  }

  @Test
  void findsTheRowAtEveryWeight() throws IOException {
    int[] lengths = {0, 9, 0, 0, 1, 30, 2, 0, 0, 0, 0, 3, 0};
    Random random = new Random(2);
    for (int trial = 0; trial < 20; trial++) {
      RowWeight perRow = new RowWeight(2, trial % 2 == 0);
      SparseMatrix matrix = write(lengths, ElementType.FLOAT32, () -> random.nextInt(6));
      try (SparseReader reader = new SparseReader(FILES, matrix)) {
        assertThat(reader.rowAt(0, perRow)).isZero();
        int row = 0;
        long before = 0;
        for (long weight = 1; weight <= matrix.weight(perRow); weight++) {
          for (; row < lengths.length; row++) {
            int own = lengths[row] > 0 || perRow.countsEmptyRows() ? lengths[row] + 2 : 0;
            if (own > 0 && before >= weight) {
              break;
            }
            before += own;
          }
          assertThat(reader.rowAt(weight, perRow)).isEqualTo(row);
          assertThat(reader.weightBefore(row, perRow)).isEqualTo(before);
        }
        assertThat(row).isEqualTo(lengths.length);
      }
    }
  }

  @Test
  void skipsEmptyRowsInAnyRangeOfALongIndex() throws IOException {
    Random random = new Random(3);
    int[] lengths = random.ints(20_000, -4, 3).map(n -> Math.max(0, n)).toArray();
    SparseMatrix matrix = write(lengths, ElementType.FLOAT32, () -> random.nextInt(12_000));
    try (SparseReader reader = new SparseReader(FILES, matrix)) {
      for (int trial = 0; trial < 100; trial++) {
        int from = random.nextInt(lengths.length);
        int to = Math.min(lengths.length, from + (1 << random.nextInt(14)) - 1);
        List<Integer> found = new ArrayList<>();
        for (reader.seek(from, to); reader.nextFilledRow(); ) {
          int row = (int) reader.row();
          if (reader.entriesLeft() == lengths[row]
              && reader.nextEntry()
              && reader.value() == value(row, 0)) {
            found.add(row);
          }
        }
        assertThat(found)
            .isEqualTo(IntStream.range(from, to).filter(row -> lengths[row] > 0).boxed().toList());
      }
    }
  }

  @Test
  void rewindsARowLongerThanItsBuffer() throws IOException {
    int[] lengths = {2, 200_000};
    try (SparseReader reader =
        new SparseReader(FILES, write(lengths, ElementType.FLOAT64, () -> 2))) {
      for (reader.seek(0, 2); reader.nextRow(); ) {
        for (int pass = 0; pass < 2; pass++) {
          int right = 0;
          while (reader.nextEntry() && reader.column() == 3 * right) {
            right++;
          }
          assertThat(right).isEqualTo(lengths[(int) reader.row()]);
          reader.rewindRow();
        }
      }
    }
  }

  @Test
  void refusesPartsThatLeaveAGap() {
    List<SparsePart> parts =
        List.of(new SparsePart("a", 0, 2, 0, 0), new SparsePart("b", 3, 1, 0, 0));
    assertThatThrownBy(() -> new SparseMatrix(4, 4, ElementType.FLOAT64, directory.toUri(), parts))
        .hasMessageContaining("should begin at row 2");
  }

  private static void assertRows(
      SparseReader reader, int[] lengths, int from, int to, Random random) throws IOException {
    reader.seek(from, to);
    for (int row = from; row < to; row++) {
      assertThat(reader.nextRow()).isTrue();
      assertThat(reader.entriesLeft()).isEqualTo(lengths[row]);
      int wanted = random.nextBoolean() ? lengths[row] : lengths[row] / 2;
      for (int i = 0; i < wanted; i++) {
        assertThat(reader.nextEntry()).isTrue();
        assertThat(reader.column()).isEqualTo(3 * i);
        assertThat(reader.value()).isEqualTo(value(row, i));
      }
      assertThat(reader.nextEntry()).isEqualTo(wanted < lengths[row]);
    }
    assertThat(reader.nextRow()).isFalse();
  }

  private SparseMatrix write(int[] lengths, ElementType type, IntSupplier partRows)
      throws IOException {
    Path place = Files.createTempDirectory(directory, "matrix");
    List<SparsePart> parts = new ArrayList<>();
    for (int first = 0; first < lengths.length; ) {
      int end = Math.min(lengths.length, first + partRows.getAsInt());
      String name = "part-" + parts.size();
      try (FileChannel file =
          FileChannel.open(
              place.resolve(name), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        SparseWriter writer = new SparseWriter(file::write, type);
        for (int row = first; row < end; row++) {
          for (int i = 0; i < lengths[row]; i++) {
            writer.add(3 * i, value(row, i));
          }
          writer.endRow();
        }
        SparsePart part = writer.finish(name, first);
        assertThat(file.size()).isEqualTo(part.bytes(type));
        parts.add(part);
      }
      first = end;
    }
    return new SparseMatrix(lengths.length, 1 << 20, type, place.toUri(), parts);
  }

  private static double value(long row, int index) {
    return (double) row - index / 2.0;
  }
}
