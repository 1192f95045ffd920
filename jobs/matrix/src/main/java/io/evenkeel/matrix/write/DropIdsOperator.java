package io.evenkeel.matrix.write;

import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.FileFormats;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.graph.MatrixHandle;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.graph.ViewOperator;
import java.util.List;

/** Passes a matrix on to a format, and warns if that has no place for its ids. */
public record DropIdsOperator(Operator<MatrixHandle> input, OutputFormat format)
    implements ViewOperator<MatrixHandle> {
  @Override
  public List<Operator<?>> inputs() {
    return List.of(input);
  }

  @Override
  public MatrixHandle output(PlanContext context) {
    MatrixHandle matrix = context.outputOf(input);
    return format.has(Encoder.Trait.IDS) ? matrix : matrix.withIds(MatrixHandle.Ids.NONE);
  }

  @Override
  public List<String> warnings(PlanContext context) {
    if (context.outputOf(this).ids().equals(context.outputOf(input).ids())) {
      return List.of();
    }
    return List.of(
        "The ids are not kept, because a %s file has no place for them. To keep them, write a %s file."
            .formatted(
                format.extension(),
                FileFormats.writableExtensions(encoder -> encoder.has(Encoder.Trait.IDS))));
  }
}
