package io.evenkeel.matrix.pipeline;

import io.evenkeel.common.commit.PartedOutput;
import io.evenkeel.common.job.Job;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.text.Grammar;
import io.evenkeel.formats.text.MarketHeader;
import io.evenkeel.formats.text.Notation;
import io.evenkeel.formats.text.OutputFormat;
import io.evenkeel.formats.text.Source;
import io.evenkeel.formats.text.TableLayout;
import io.evenkeel.formats.text.TextSource;
import io.evenkeel.matrix.request.ConvertRequest;

/** Plans {@code convert}: loading, and then writing. */
public final class Conversion {
  private Conversion() {}

  public static Job plan(ConvertRequest request, int workers, PartedOutput output) {
    Source source = request.source();
    OutputFormat format = request.format();
    Pipeline pipeline = new Pipeline(output, source.pinned(), workers);
    foresee(pipeline, source, format);
    return pipeline.start(
        () ->
            new Loading(pipeline, "in", request.type())
                .load(source, false, loaded -> write(pipeline, loaded, format)));
  }

  private static void foresee(Pipeline pipeline, Source source, OutputFormat format) {
    Grammar grammar = source instanceof TextSource text ? text.grammar() : null;
    boolean listed = source.holdsSparse() && format.notation() == Notation.MARKET;
    long entries =
        listed && grammar instanceof MarketHeader market
            ? market.entries()
            : source.shape().entries();
    long bytes = Writing.leastBytes(Shape.of(entries), format);
    noteShape(pipeline, source.shape());
    pipeline.note("resultBytes", bytes);
    pipeline.needRoom(source.rowsAreKnown() && !listed ? bytes : 0);
    if (!(grammar instanceof TableLayout && format.writesBinary())) {
      pipeline.foresee(
          "write", (double) entries * Writing.entrySeconds(format, pipeline.directory()));
    }
  }

  private static void write(Pipeline pipeline, Loaded loaded, OutputFormat format) {
    pipeline.foresee("write", 0);
    Writing writing = new Writing(pipeline, "out");
    if (loaded instanceof Loaded.Dense dense) {
      noteShape(pipeline, dense.shape());
      writing.deliver(dense.array(), dense.shape(), format);
    } else if (format.notation() == Notation.MARKET) {
      writing.deliverEntries(((Loaded.Sparse) loaded).matrix(), null, null, format);
    } else {
      writing.deliverExpanded(((Loaded.Sparse) loaded).matrix(), format);
    }
  }

  private static void noteShape(Pipeline pipeline, Shape shape) {
    pipeline.note("rows", shape.rows());
    pipeline.note("columns", shape.columns());
  }
}
