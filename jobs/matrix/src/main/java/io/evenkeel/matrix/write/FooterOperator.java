package io.evenkeel.matrix.write;

import io.evenkeel.common.job.AcceptedResult;
import io.evenkeel.formats.commit.OutputFile;
import io.evenkeel.formats.io.PartedFile;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.matrix.graph.Estimate;
import io.evenkeel.matrix.graph.Operator;
import io.evenkeel.matrix.graph.OperatorOutput;
import io.evenkeel.matrix.graph.Plan;
import io.evenkeel.matrix.graph.PlanContext;
import io.evenkeel.matrix.graph.ResultFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Groups attempts' parts into the output's files, each with the format's header and footer. */
record FooterOperator(Operator<Body> input, String name, OutputFormat format)
    implements Operator<ResultFile> {
  /** HDFS's usual block. Attempts' parts are often far smaller, and would burden the NameNode. */
  private static final long FILE_BYTES = 128 << 20;

  /** The parts of an output, and the results of any attempts that encoded them. */
  record Body(Encoder.Schema schema, PartedFile file, List<AcceptedResult> results)
      implements OperatorOutput {
    @Override
    public Stream<String> workingFiles() {
      return OperatorOutput.workingFiles(file);
    }
  }

  @Override
  public List<Operator<?>> inputs() {
    return List.of(input);
  }

  @Override
  public Estimate<ResultFile> estimate(PlanContext context) {
    Body body = context.outputOf(input);
    return Estimate.free(
        joined(body.schema(), new OutputFile(format.header(body.schema()), body.file().pieces())));
  }

  @Override
  public Plan<ResultFile> plan(PlanContext context) {
    Body body = context.outputOf(input);
    if (!format.parts()) {
      return Plan.noTasks(joined(body.schema(), file(body.schema(), body.file(), body.results())));
    }
    Map<String, OutputFile> files = new LinkedHashMap<>();
    for (List<AcceptedResult> run : runs(body.results(), FILE_BYTES)) {
      files.put(format.partName(files.size()), file(body.schema(), context.fileOf(run), run));
    }
    return Plan.noTasks(new ResultFile.Parts(files));
  }

  /** Runs of about so many bytes. An empty result has one too, whose file tells the columns. */
  static List<List<AcceptedResult>> runs(List<AcceptedResult> results, long maxBytes) {
    List<List<AcceptedResult>> runs = new ArrayList<>();
    int from = 0;
    long bytes = 0;
    for (int next = 0; next < results.size(); next++) {
      long length = results.get(next).result().bytesWritten();
      if (bytes > 0 && length > 0 && bytes + length > maxBytes) {
        runs.add(results.subList(from, next));
        from = next;
        bytes = 0;
      }
      bytes += length;
    }
    runs.add(results.subList(from, results.size()));
    return runs;
  }

  private OutputFile file(Encoder.Schema schema, PartedFile parts, List<AcceptedResult> results) {
    return new OutputFile(
        format.header(schema),
        parts.pieces(),
        format.footer(schema, results.stream().map(OutputPart::written).toList()));
  }

  private ResultFile joined(Encoder.Schema schema, OutputFile file) {
    return new ResultFile.Joined(
        file,
        format.writesBinary()
            ? file.header().length + schema.shape().entries() * format.type().bytes()
            : file.length());
  }
}
