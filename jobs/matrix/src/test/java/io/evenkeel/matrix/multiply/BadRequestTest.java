package io.evenkeel.matrix.multiply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.formats.array.ArrayLayout;
import io.evenkeel.formats.array.ArraySource;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.StoredType;
import io.evenkeel.formats.npy.NpyFormat;
import io.evenkeel.formats.npy.NpyHeader;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.convert.ConvertRequest;
import io.evenkeel.matrix.generate.GenerateRequest;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BadRequestTest {
  private final FileSystems files = new FileSystems(new Configuration(false));
  @TempDir Path directory;

  @Test
  void refusesWhatIsNotAWholeMatrix() throws IOException {
    Path file = directory.resolve("m.npy");
    assertRefused(() -> open(file), "m.npy does not exist");
    assertRefused(() -> open(directory), "is a directory");
    assertRefused(() -> open(Files.writeString(file, "")), "m.npy is empty");
    assertRefused(() -> open(Files.writeString(file, "1,2\n3,4\n")), "m.npy is not a NumPy");
    assertRefused(() -> open(Files.writeString(file, "PK\3\4")), ".npz");
    assertRefused(() -> open(file.resolve("below.npy")), "below.npy");
    Files.write(file, NpyHeader.encode(ElementType.FLOAT64, Shape.of(1_000_000, 1_000_000)));
    assertRefused(() -> open(file), "m.npy is cut off", "8,000,000,000,000 bytes", "holds 0");
  }

  @Test
  void refusesAnOutputThatCannotBePublished() throws IOException {
    Path taken = Files.writeString(directory.resolve("c.npy"), "earlier");
    assertRefused(() -> check(taken, false), "c.npy already exists", "--overwrite");
    assertRefused(() -> check(directory, true), "is a directory");
    OutputSpec unknown = new OutputSpec(directory.resolve("c.txt").toUri(), true);
    assertRefused(
        () -> new ConvertRequest(matrix("a", 1, 1), ElementType.FLOAT64, unknown),
        "must end in",
        ".npy, .parquet, .mtx, .csv or .tsv");
    assertRefused(() -> check(taken.resolve("x/d.npy"), true), "c.npy is not a directory");
    assertRefused(() -> check(directory.resolve("x".repeat(252) + ".npy"), true), "255 bytes");

    check(taken, true);
    check(directory.resolve("new/deeper/c.npy"), false);
    assertThat(directory.toFile().list()).containsExactly("c.npy");
  }

  @Test
  void namesTheFlagThatWouldMakeShapesFit() {
    assertRefused(
        () -> multiply(2, 3, 4, 5, false),
        "/a.npy (2 x 3) has 3 columns",
        "/b.npy (4 x 5) has 4 rows",
        "must be equal");
    assertRefused(() -> multiply(4, 3, 4, 5, false), "fit with --transpose-a.");
    assertRefused(() -> multiply(2, 3, 4, 3, false), "fit with --transpose-b.");
    assertRefused(() -> multiply(2, 3, 2, 3, false), "with --transpose-a or with --transpose-b.");
    assertRefused(() -> multiply(2, 3, 4, 2, false), "with --transpose-a and with --transpose-b.");
    assertRefused(() -> multiply(2, 3, 3, 5, true), "transposed", "fit without --transpose-a.");
  }

  @Test
  void refusesSizesPastTheLimit() {
    OutputSpec output = new OutputSpec(URI.create("file:/c.npy"), false);
    assertRefused(
        () -> multiply(1L << 30, 1, 1, 1L << 30, false), "c.npy is too large", "64.0 TiB");
    assertRefused(
        () -> new GenerateRequest(Long.MAX_VALUE, 2, ElementType.FLOAT32, 0, output), "too large");
    assertRefused(() -> new GenerateRequest(-1, 2, ElementType.FLOAT32, 0, output), "negative");
    assertRefused(() -> ElementType.parse("int8"), "float64 or float32");
  }

  private Source open(Path file) throws IOException {
    return NpyFormat.open(files, file.toUri());
  }

  private void check(Path file, boolean overwrite) throws IOException {
    new OutputSpec(file.toUri(), overwrite).check(files);
  }

  private static MultiplyRequest multiply(
      long rowsA, long columnsA, long rowsB, long columnsB, boolean transposeA) {
    return new MultiplyRequest(
        matrix("a", rowsA, columnsA),
        matrix("b", rowsB, columnsB),
        transposeA,
        false,
        ElementType.FLOAT64,
        new OutputSpec(URI.create("file:/c.npy"), false));
  }

  private static Source matrix(String name, long rows, long columns) {
    return ArraySource.of(
        new PinnedFile(URI.create("file:/" + name + ".npy"), 1, Long.MAX_VALUE, 0),
        ArrayLayout.byRows(StoredType.FLOAT64, Shape.of(rows, columns), 128));
  }

  private static void assertRefused(ThrowingCallable call, String... words) {
    assertThatThrownBy(call).isInstanceOf(BadInputException.class).hasMessageContainingAll(words);
  }
}
