package io.evenkeel.client.command;

import io.evenkeel.appmaster.multiply.ProductPlan;
import io.evenkeel.appmaster.multiply.ProductSpec;
import io.evenkeel.client.cli.Arguments;
import io.evenkeel.client.cli.Command;
import io.evenkeel.client.cli.CommandSpec;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.job.Venue;
import io.evenkeel.common.job.MultiplyRequest;
import io.evenkeel.common.matrix.ElementType;
import io.evenkeel.common.matrix.MatrixFile;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.cli.Option;

/** {@code multiply A B C}. */
public final class MultiplyCommand implements Command {
  private static final Option TRANSPOSE_A =
      SharedOptions.flag("transpose-a", "Use the transpose of A.");
  private static final Option TRANSPOSE_B =
      SharedOptions.flag("transpose-b", "Use the transpose of B.");

  @Override
  public CommandSpec spec() {
    return new CommandSpec(
        "multiply",
        List.of("A", "B", "C"),
        "Write the matrix product of A and B to C.",
        "A and B are float64 or float32 .npy files of any size. C appears whole or not at all. A"
            + " bare path is on Hadoop's default file system; file: paths are uploaded and fetched"
            + " for you.",
        List.of(
            "multiply /data/a.npy /data/b.npy /data/c.npy --workers 4",
            "multiply x.npy x.npy gram.npy --transpose-a --dry-run"),
        SharedOptions.forJob(
            TRANSPOSE_A,
            TRANSPOSE_B,
            SharedOptions.DTYPE,
            SharedOptions.OVERWRITE,
            SharedOptions.DRY_RUN,
            SharedOptions.DETACH));
  }

  @Override
  public void run(Invocation invocation) throws IOException {
    try (Venue venue = JobLaunch.venue(invocation)) {
      MultiplyRequest request = request(invocation);
      if (invocation.arguments().has(SharedOptions.DRY_RUN)) {
        Venue.Capacity capacity = venue.capacityFor(request);
        ProductPlan plan =
            ProductPlan.of(
                ProductSpec.of(request),
                capacity.shape(),
                capacity.workers(),
                request.output().path());
        Map<String, Object> json = new LinkedHashMap<>(Map.of("status", "planned"));
        json.putAll(plan.figures());
        invocation.console().result(json, plan.describe());
      } else {
        JobLaunch.run(invocation, venue, request);
      }
    }
  }

  private static MultiplyRequest request(Invocation invocation) throws IOException {
    Arguments arguments = invocation.arguments();
    Optional<ElementType> type = arguments.value(SharedOptions.DTYPE).map(ElementType::parse);
    MatrixFile a =
        MatrixFile.open(invocation.fileSystems(), invocation.resolve(arguments.operands().get(0)));
    MatrixFile b =
        MatrixFile.open(invocation.fileSystems(), invocation.resolve(arguments.operands().get(1)));
    return new MultiplyRequest(
        a,
        b,
        arguments.has(TRANSPOSE_A),
        arguments.has(TRANSPOSE_B),
        type.orElse(MultiplyRequest.naturalType(a, b)),
        JobLaunch.output(invocation));
  }
}
