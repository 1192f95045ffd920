package io.evenkeel.container.multiply;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.matrix.Operand;
import io.evenkeel.common.work.DenseResult;
import io.evenkeel.common.work.ProductResult;
import io.evenkeel.common.work.Scaling;
import io.evenkeel.common.work.SelectedResult;
import io.evenkeel.container.kernel.Kernel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** What a worker lends to each of its attempts at a product. */
record Workshop(
    FileSystems fileSystems,
    Supplier<Kernel> kernels,
    Crew crew,
    Workspace workspace,
    Executor readAhead,
    Path scratch) {

  Kernel kernel() {
    return kernels.get();
  }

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
