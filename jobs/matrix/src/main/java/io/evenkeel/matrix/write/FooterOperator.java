package io.evenkeel.matrix.write;

import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.common.job.Work;
import io.evenkeel.formats.io.PartedFile;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.graph.Dataset;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.graph.ResultFile;
import io.evenkeel.matrix.graph.StandardWorker;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/** Puts a format's header before the parts, and its footer, if it has one, after them. */
record FooterOperator(Operator<Body> input, String name, OutputFormat format)
    implements Operator<ResultFile> {
  /** The parts of an output, and the results of any attempts that encoded them. */
  record Body(Encoder.Schema schema, PartedFile file, List<AcceptedResult> results)
      implements Dataset {
    @Override
    public Stream<String> workingFiles() {
      return Dataset.workingFiles(file);
    }
  }

  @Override
  public List<Operator<?>> inputs() {
    return List.of(input);
  }

  @Override
  public Estimate<ResultFile> estimate(PlanContext context) {
    Body body = context.outputOf(input);
    return Estimate.free(result(body.schema(), body.file()));
  }

  @Override
  public Plan<ResultFile> plan(PlanContext context) {
    Body body = context.outputOf(input);
    byte[] footer =
        format.footer(body.schema(), body.results().stream().map(OutputPart::written).toList());
    if (footer.length == 0) {
      return Plan.noTasks(result(body.schema(), body.file()));
    }
    Work work = new FooterWork(Base64.getEncoder().encodeToString(footer), context.directory());
    return new Plan<>(
        context.unitByUnit("footer-" + name, "write", work, 1, StandardWorker.ATTEMPT_SECONDS),
        last ->
            result(
                body.schema(),
                context.fileOf(Stream.concat(body.results().stream(), last.stream()).toList())));
  }

  private ResultFile result(Encoder.Schema schema, PartedFile parts) {
    byte[] header = format.header(schema);
    return format.writesBinary()
        ? new ResultFile(
            header, parts, header.length + schema.shape().entries() * format.type().bytes())
        : new ResultFile(header, parts);
  }
}
