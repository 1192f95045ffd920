package io.evenkeel.matrix.multiply;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.matrix.factor.Operand;
import io.evenkeel.matrix.kernel.Kernel;
import io.evenkeel.matrix.work.DenseResult;
import io.evenkeel.matrix.work.ProductResult;
import io.evenkeel.matrix.work.Scaling;
import io.evenkeel.matrix.work.SelectedResult;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executor;

/** What a worker lends to each of its attempts at a product. */
record Workshop(
    FileSystems fileSystems,
    Kernel kernel,
    Crew crew,
    Workspace workspace,
    Executor readAhead,
    Path scratch) {

  List<ByteBuffer> reserve(long... sizes) throws IOException {
    return workspace.reserve(kernel(), sizes);
  }

  OperandReader readerOfA(Operand a, Scaling scaling) throws IOException {
    return new OperandReader(
        fileSystems, a, new LengthReader(fileSystems, scaling.rowsOfA()), true);
  }

  OperandReader readerOfB(Operand b, Scaling scaling) throws IOException {
    return new OperandReader(
        fileSystems, b, new LengthReader(fileSystems, scaling.columnsOfB()), false);
  }

  /**
   * The sink for a stripe of a result.
   *
   * @param held {@link ProductResult#heldRowBytes} for each row
   */
  TileSink sink(ProductResult result, long columns, Stripe stripe, ByteBuffer held) {
    return result instanceof SelectedResult selected
        ? new SelectingSink(this, selected, stripe, held)
        : new DenseSink(fileSystems, (DenseResult) result, columns, stripe, scratch);
  }
}
