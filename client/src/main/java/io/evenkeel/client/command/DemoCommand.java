package io.evenkeel.client.command;

import io.evenkeel.client.cli.Command;
import io.evenkeel.client.cli.CommandSpec;
import io.evenkeel.client.cli.Console;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.cluster.ClusterClient;
import io.evenkeel.client.report.ReportFile;
import io.evenkeel.client.yarn.ApplicationClient;
import io.evenkeel.common.job.JobSubmission;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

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
