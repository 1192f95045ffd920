package io.evenkeel.formats.word2vec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.spi.ReadMatrix;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class Word2VecFormatTest {
  private static final List<String> WORDS =
      List.of("the", "\"", ",", "#", "1990", "nan", ". . .", "\"a\"", "at b@c.org", "\u00a0", "猫");

  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"model.txt, true", "glove.6B.txt, false", "vectors.txt, false"})
  void roundTripsAnyWordsAndRefusesACut(String name, boolean shapeLine) throws IOException {
    Random random = new Random(1);
    for (int trial = 0; trial < 10; trial++) {
      double[][] rows = new double[WORDS.size()][16 + random.nextInt(9)];
      StringBuilder text =
          new StringBuilder(shapeLine ? rows.length + " " + rows[0].length + "\n" : "");
      for (int row = 0; row < rows.length; row++) {
        Arrays.setAll(rows[row], column -> random.nextGaussian());
        text.append(WORDS.get(row));
        DoubleStream.of(rows[row]).forEach(value -> text.append(' ').append(value));
        text.append(random.nextBoolean() ? " \n" : "\r\n");
      }
      ReadMatrix read = new ReadMatrix(write(name, text.toString()));

      assertThat(read.rows()).isEqualTo(rows);
      assertThat(read.ids).isEqualTo(WORDS);
      assertThat(read.warnings).hasSize(name.equals("vectors.txt") ? 1 : 0);
      Path cut = write(name, text.substring(0, text.length() - 30 - random.nextInt(200)));
      assertThatThrownBy(() -> new ReadMatrix(cut)).isInstanceOf(BadInputException.class);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          m.txt; 3 2|a 1 2|b 3 4;            declares 3
          m.txt; 2 2|a 1 2|b 3 4 5;          line 3: 'b' has 3 numbers, and not 2
          m.txt; 2 2|a 1 2|b 3 x;            line 3, column 3: 'x' is not a number
          m.txt; 999999999999999999 2|a 1 2; limit of 64.0 TiB
          m.bin; 1 2|a ÿþ;                   binary=False
          """)
  void refusesAFault(String name, String lines, String message) throws IOException {
    Path file = write(name, lines.replace('|', '\n'));

    assertThatThrownBy(() -> new ReadMatrix(file))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2 1\n3 4\n", "x y\n2 1\n3 4\n", "2,1\n3,4\n"})
  void leavesAPlainTableAlone(String text) throws IOException {
    assertThat(new ReadMatrix(write("glove.vec", text)).rows())
        .isEqualTo(new double[][] {{2, 1}, {3, 4}});
  }

  @Test
  void takesTheFirstLineForAHeaderIfAnOptionNamesItsWord() throws IOException {
    Path file = write("glove.txt", "word 0 1\nthe 0.5 1.5\n");

    assertThat(new ReadMatrix(file, ReadMatrix.naming("", "word")).ids).containsExactly("the");
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }
}
