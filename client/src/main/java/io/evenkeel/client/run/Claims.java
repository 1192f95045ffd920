package io.evenkeel.client.run;

import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.yarn.Cluster;
import io.evenkeel.common.BadInputException;
import io.evenkeel.shell.results.ResultDirectory;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.yarn.api.records.ApplicationId;

/**
 * Keeps two runs out of one results directory. Each writes its claim and then looks for others, so
 * both may give way but never neither. A claim names a process or an application, and dies with it.
 */
final class Claims {
  private static final Pattern PROCESS = Pattern.compile("(\\d{1,18})@(.*)");
  private static final Pattern APPLICATION = Pattern.compile("application_\\d+_\\d+");

  private final Invocation invocation;
  private final String host = NetUtils.getLocalHostname().replaceAll("/.*", "");

  Claims(Invocation invocation) {
    this.invocation = invocation;
  }

  /** This process, as an owner. */
  String self() {
    return ProcessHandle.current().pid() + "@" + host;
  }

  /** Refuses if the run may still be going. */
  void checkHasEnded(ResultDirectory directory, String runId) throws IOException {
    Optional<String> owner = directory.owner(runId);
    if (owner.isPresent() && mayBeAlive(owner.get())) {
      throw new BadInputException(
          directory
              + " is in use by a run in "
              + (PROCESS.matcher(owner.get()).matches() ? "process " : "")
              + owner.get()
              + ". Wait for it or choose another --results. If it has ended, delete "
              + directory
              + "/"
              + directory.run(runId)
              + ".");
    }
  }

  private boolean mayBeAlive(String owner) throws IOException {
    Matcher process = PROCESS.matcher(owner);
    if (process.matches()) {
      return !process.group(2).equals(host)
          || ProcessHandle.of(Long.parseLong(process.group(1))).isPresent();
    }
    if (!APPLICATION.matcher(owner).matches() || invocation.installation().lacksHadoop()) {
      return true;
    }
    try (Cluster cluster = new Cluster(invocation.configuration())) {
      return cluster
          .report(ApplicationId.fromString(owner))
          .filter(report -> !Cluster.hasEnded(report))
          .isPresent();
    }
  }
}
