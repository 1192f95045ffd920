package io.evenkeel.client.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.appmaster.history.Migration;
import io.evenkeel.client.cli.Command;
import io.evenkeel.client.cli.CommandSpec;
import io.evenkeel.client.cli.Console;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.cluster.ClusterClient;
import io.evenkeel.client.job.ClientContext;
import io.evenkeel.client.job.JobResult;
import io.evenkeel.client.job.SubmittedJob;
import io.evenkeel.client.report.JobSummary;
import io.evenkeel.client.report.ReportFile;
import io.evenkeel.client.yarn.ApplicationClient;
import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.NamedFiles;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.job.JobDriver;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.npy.NpyFormat;
import io.evenkeel.formats.spi.Source;
import io.evenkeel.matrix.generate.GenerateRequest;
import io.evenkeel.matrix.multiply.MultiplyRequest;
import io.evenkeel.matrix.nearest.NearestRequest;
import io.evenkeel.matrix.search.match.Criteria;
import io.evenkeel.matrix.search.match.Metric;
import io.evenkeel.shell.command.ShellCommand;
import io.evenkeel.shell.driver.RunDriver;
import io.evenkeel.shell.driver.RunInputs;
import io.evenkeel.shell.driver.RunPlan;
import io.evenkeel.shell.results.ResultDirectory;
import io.evenkeel.transfer.export.ExportOptions;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileUtil;

/** {@code demo}. */
public final class DemoCommand implements Command {
  @Override
  public CommandSpec spec() {
    return new CommandSpec(
        "demo",
        List.of(),
        "Run a small job of each kind and check the results.",
        "It needs about 450 MB in the staging directory and 200 MB in the temporary one, and leaves"
            + " only the report of its multiply, in which one worker is slow. Where no Hadoop is"
            + " configured, bin/evenkeel starts a temporary cluster for it.",
        List.of("demo", "demo --workers 4 --policy paper"),
        SharedOptions.forJob());
  }

  @Override
  public void run(Invocation invocation) throws IOException {
    Console console = invocation.console();
    Path fallback =
        Path.of(
            System.getProperty("java.io.tmpdir"),
            "evenkeel-demo-" + JobSubmission.newId() + ".html");
    try (JobLauncher launcher = new JobLauncher(invocation)) {
      ReportFile report =
          Objects.requireNonNullElse(launcher.report(), new ReportFile(fallback, false, console));
      ClusterClient client = launcher.client();
      if (client.driverContext().isLocal() || invocation.arguments().has(SharedOptions.APP)) {
        new Demo(client, invocation.context(), console).run(report);
        return;
      }
      ApplicationClient application = client.start(null);
      try (Closeable stop = application::stop) {
        new Demo(client.in(application), invocation.context(), console).run(report);
      }
    }
  }
}
