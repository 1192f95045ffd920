package io.evenkeel.matrix.generate;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobStaging;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.graph.MatrixRequest;
import io.evenkeel.matrix.result.DenseResult;
import java.io.IOException;
import java.util.stream.Stream;

/** A matrix of random numbers, uniform in [0, 1). */
public record GenerateRequest(
    @JsonProperty("rows") long rows,
    @JsonProperty("columns") long columns,
    @JsonProperty("type") ElementType type,
    @JsonProperty("seed") long seed,
    @JsonProperty("output") OutputSpec output)
    implements MatrixRequest {
  public GenerateRequest {
    Shape.of(rows, columns).checkSize(FileSystems.display(output.path()), type);
    if (!OutputFormat.of(output, type).writesBinary()) {
      throw new BadInputException(
          FileSystems.display(output.path())
              + " would be a NumPy file, so its name must end in .npy. `evenkeel convert` makes"
              + " other formats from that.");
    }
  }

  OutputFormat format() {
    return OutputFormat.of(output, type);
  }

  public Shape resultShape() {
    return Shape.of(rows, columns);
  }

  @Override
  public Stream<Source> sources() {
    return Stream.empty();
  }

  @Override
  public long minResultBytes() {
    return new DenseResult(output.path(), format(), resultShape()).bytes();
  }

  @Override
  public String describe() {
    return "generate " + rows + " " + columns + " " + FileSystems.name(output.path());
  }

  @Override
  public JobRequest stage(JobStaging staging) throws IOException {
    return new GenerateRequest(rows, columns, type, seed, staging.redirect(output));
  }
}
