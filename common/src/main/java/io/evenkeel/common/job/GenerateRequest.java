package io.evenkeel.common.job;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.matrix.ElementType;
import io.evenkeel.common.matrix.Shape;
import java.net.URI;
import java.util.List;

/** A matrix of random numbers, uniform in [0, 1). */
public record GenerateRequest(long rows, long columns, ElementType type, long seed, Output output)
    implements JobRequest {
  public GenerateRequest {
    Shape.of(rows, columns).checkSize(FileSystems.display(output.path()), type);
  }

  public Shape resultShape() {
    return Shape.of(rows, columns);
  }

  @Override
  public List<URI> paths() {
    return List.of(output.path());
  }

  @Override
  public String describe() {
    return "generate " + rows + " " + columns + " " + FileSystems.name(output.path());
  }
}
