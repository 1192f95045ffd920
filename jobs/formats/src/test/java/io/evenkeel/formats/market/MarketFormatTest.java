package io.evenkeel.formats.market;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.spi.SplitReading;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In these texts a slash ends a line. */
class MarketFormatTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          coordinate real general/2 2 3/1 1 1/2 2 2/       | declares 3 entries, but holds 2
          coordinate real general/2 2 1/1 1 1/2 2 2/       | declares 1 entry, but holds 2
          array real general/2 2/1/2/3/                    | declares 4 entries, but holds 3
          coordinate real general/2 2 1/1 1 1,5/           | line 3, column 3: '1,5' is not a number
          coordinate real general/2 2 1/0 1 1/             | line 3, column 1: '0' is not a row from 1 to 2
          coordinate real general/2 2 1/1 3 1/             | line 3, column 2: '3' is not a column
          coordinate real general/2 2 1/1 1.5 1/           | line 3, column 2
          coordinate real general/2 2 1/1 1/               | line 3, column 3: the entry has no value
          coordinate real general/2 2 1/1 1 1 1/           | line 3, column 4
          coordinate real skew-symmetric/2 2 1/1 1 1/      | line 3, column 3: the diagonal
          coordinate complex general/1 1 1/1 1 1 0/        | line 1, column 4: the matrix is complex
          coordinate real symmetric/2 3 0/                 | must be square
          coordinate real/2 2 0/                           | line 1, column 5
          coordinate real general/2 2/                     | line 2: '2 2' should be the numbers of
          coordinate real general/% only a note/           | ends before its size line
          coordinate real general/3000000000 2 0/          | past the limits
          array real general/3000000000 3000000000/        | limit of 64.0 TiB
          """)
  void refusesAFaultByItsPlace(String text, String message) throws IOException {
    Path file =
        Files.writeString(
            directory.resolve("in.mtx"), "%%MatrixMarket matrix " + text.replace('/', '\n'));

    assertThatThrownBy(() -> new SplitReading().read(file))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("in.mtx", message);
  }
}
