package io.evenkeel.matrix.convert;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobStaging;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.graph.MatrixRequest;
import io.evenkeel.matrix.write.OutputNames;
import io.evenkeel.matrix.write.Writing;
import java.io.IOException;
import java.util.stream.Stream;

/**
 * A matrix in the format that the output's name asks for.
 *
 * @param type the precision of the result
 */
public record ConvertRequest(
    @JsonProperty("source") Source source,
    @JsonProperty("type") ElementType type,
    @JsonProperty("output") OutputSpec output,
    @JsonProperty("names") OutputNames names)
    implements MatrixRequest {
  public ConvertRequest {
    OutputFormat format = OutputFormat.of(output, type);
    names.checkHeldBy(format);
    if (!format.lists(source) && source.columnsAreKnown()) {
      source.shape().checkSize(FileSystems.display(output.path()), type);
    }
  }

  public ConvertRequest(Source source, ElementType type, OutputSpec output) {
    this(source, type, output, OutputNames.DEFAULT);
  }

  public OutputFormat format() {
    return OutputFormat.of(output, type);
  }

  @Override
  public Stream<Source> sources() {
    return Stream.of(source);
  }

  @Override
  public long minResultBytes() {
    return source.shapeIsKnown() && !format().lists(source)
        ? Writing.minBytes(source.shape().entries(), format())
        : 0;
  }

  @Override
  public String describe() {
    return "convert " + source.shortName() + " " + FileSystems.name(output.path());
  }

  @Override
  public JobRequest stage(JobStaging staging) throws IOException {
    OutputSpec place = staging.redirect(output);
    return new ConvertRequest(MatrixRequest.upload(source, staging), type, place, names);
  }
}
