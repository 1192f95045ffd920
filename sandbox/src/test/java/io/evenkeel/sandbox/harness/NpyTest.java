package io.evenkeel.sandbox.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class NpyTest {
  private final Npy matrix = Npy.of(new double[] {1, 2, 3}, new double[] {4, 5, 6});

  @Test
  void writesTheBytesThatNumPyDoes() {
    byte[] file = matrix.asFloat32().inFortranOrder().toBytes();

    assertThat(new String(file, 0, 128, ISO_8859_1))
        .startsWith("\u0093NUMPY\1\0v\0{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3), } ")
        .endsWith(" \n");
    assertThat(HexFormat.of().formatHex(file, 128, file.length))
        .isEqualTo("0000803f00008040000000400000a040000040400000c040");
  }

  @Test
  void readsEachLayoutBack() {
    for (Npy written : List.of(matrix, matrix.asFloat32(), matrix.inFortranOrder())) {
      Npy read = Npy.fromBytes(written.toBytes());

      read.assertCloseTo(matrix, 0);
      assertThat(read.isFloat32()).isEqualTo(written.isFloat32());
      assertThat(read.isFortranOrder()).isEqualTo(written.isFortranOrder());
    }
  }

  @Test
  void multiplies() {
    matrix
        .times(matrix.transposed())
        .assertCloseTo(Npy.of(new double[] {14, 32}, new double[] {32, 77}), 0);
  }

  @Test
  void notANumberIsNotCloseToANumber() {
    assertThatThrownBy(
            () -> Npy.of(new double[] {Double.NaN}).assertCloseTo(Npy.of(new double[] {1}), 1e9))
        .hasMessage("[0, 0] is NaN, not 1.0");
  }
}
