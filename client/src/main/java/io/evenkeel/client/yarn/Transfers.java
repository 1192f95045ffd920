package io.evenkeel.client.yarn;

import io.evenkeel.appmaster.status.JobState;
import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.client.cli.Failed;
import io.evenkeel.client.cli.Interruption;
import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.job.Submissions;
import io.evenkeel.client.job.Summary;
import io.evenkeel.client.job.Venue;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.commit.Output;
import io.evenkeel.common.files.FileIo;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.job.JobContext;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobStaging;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.job.JobTypes;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.staging.StagingDirectory;
import io.evenkeel.matrix.load.MatrixRequest;
import io.evenkeel.transfer.export.Exporter;
import io.evenkeel.transfer.job.ExportRequest;
import io.evenkeel.transfer.settings.TransferSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.jspecify.annotations.Nullable;

/** Carries a job's {@code file:} matrices to the cluster, and its {@code file:} result back. */
final class Transfers {
  private static final int CHUNK_BYTES = 1 << 20;

  private final Invocation invocation;
  private final FileSystems fileSystems;
  private final StagingArea area;
  private final String jobId;
  private final StagingDirectory directory;
  private final List<RetryPolicy.Step> checks = new ArrayList<>();
  private final Map<URI, URI> uploaded = new LinkedHashMap<>();
  private final StagingDirectory resultDirectory;
  private @Nullable StagedResult result;

  Transfers(Invocation invocation, StagingArea area, ApplicationId application, String jobId)
      throws IOException {
    this.invocation = invocation;
    this.fileSystems = invocation.fileSystems();
    this.area = area;
    this.jobId = jobId;
    this.directory = area.uploads(application, jobId);
    this.resultDirectory = area.result(application, jobId);
  }

  /** Uploads what is local, and returns the job as the cluster is to see it. */
  JobSubmission send(JobRequest request, Venue venue) throws IOException {
    JobRequest remote = request;
    // Staging on a local path means that the nodes share this machine's files.
    boolean onlyHere = !area.isLocal() && request.paths().stream().anyMatch(FileSystems::isLocal);
    if (onlyHere && request instanceof ExportRequest) {
      invocation
          .console()
          .say(
              "The workers read a file: source themselves, so every node must mount it. If they do"
                  + " not, use --local.");
    } else if (onlyHere && request instanceof MatrixRequest matrix) {
      remote =
          matrix.stage(
              new JobStaging() {
                @Override
                public FileSystems fileSystems() {
                  return fileSystems;
                }

                @Override
                public void checkBeforeFetch(RetryPolicy.Step check) {
                  checks.add(check);
                }

                @Override
                public Map<URI, URI> upload(String name, List<URI> files) throws IOException {
                  Transfers.this.upload(name, files);
                  return uploaded;
                }

                @Override
                public Output redirect(Output output) throws IOException {
                  return Transfers.this.redirect(output, request, venue);
                }
              });
    }
    return Submissions.of(
        jobId,
        remote,
        invocation.configuration(),
        uploaded.isEmpty() ? null : directory.path().toUri());
  }

  /**
   * Brings the result back if it belongs here, and removes what the job had in the staging area.
   *
   * @throws Failed if a result could not be fetched, which then stays where it is
   */
  void conclude(JobStatus ending, String applicationId) throws IOException {
    if (!uploaded.isEmpty()) {
      area.remove(directory);
    }
    StagedResult staged = result;
    if (staged == null) {
      return;
    }
    if (ending.state() == JobState.SUCCEEDED) {
      fetch(staged, Summary.json(applicationId, ending));
    } else if (staged.exists()) {
      // The job failed after its rename, or its master could not say that it had not.
      invocation.console().warn(staged.instructions());
      return;
    }
    area.remove(resultDirectory);
  }

  /** For a job that was never submitted. */
  void discard() {
    area.remove(directory);
    area.remove(resultDirectory);
  }

  /** For a job that this client can neither follow nor cancel. */
  void abandon() {
    if (result != null) {
      invocation.console().warn("The job may yet succeed. If it does: " + result.instructions());
    }
  }

  private void fetch(StagedResult staged, Map<String, Object> summary) {
    String target = FileSystems.display(staged.destination().path());
    String source = FileSystems.display(staged.path());
    invocation.console().say("Fetching " + target + " from " + source + ".");
    try {
      for (RetryPolicy.Step check : checks) {
        check.run();
      }
      staged.fetch(invocation);
    } catch (IOException | RuntimeException e) {
      Failure cause = causeOf(e);
      summary.put("status", "failed");
      summary.put("keptResult", source);
      // What export says of an incomplete copy is advice for its own command line.
      String message =
          "The job succeeded, but %s was not fetched: %s\n%s"
              .formatted(
                  target,
                  cause.message().replace(Exporter.RESUME_ADVICE, ""),
                  staged.instructions());
      throw new Failed(new Failure(cause.kind(), message, cause.trace(), null), summary);
    }
  }

  private static Failure causeOf(Exception e) {
    if (e instanceof Interruption.Interrupted
        || (e instanceof Failed export && export.wasCancelled())) {
      return Failure.fatal("Interrupted.");
    }
    return e instanceof Failed export ? export.failure() : Failure.of(e);
  }

  private Output redirect(Output output, JobRequest request, Venue venue) throws IOException {
    if (!FileSystems.isLocal(output.path())) {
      return output;
    }
    if (invocation.arguments().has(SharedOptions.DETACH)) {
      throw new BadInputException(
          "With --detach, nothing would bring "
              + FileSystems.display(output.path())
              + " back to this machine. Write the result to the cluster's file system, or leave out"
              + " --detach.");
    }
    if (invocation.setting(TransferSettings.CHECK_SPACE)) {
      Venue.Capacity capacity = venue.capacityFor(request);
      output.checkRoom(
          JobTypes.plan(
                  request, new JobContext(jobId, capacity.shape(), capacity.workers(), fileSystems))
              .minResultBytes());
    }
    StagedResult staged = new StagedResult(resultDirectory, output);
    staged.create(area);
    result = staged;
    return new Output(staged.path(), false, output.parts());
  }

  private void upload(String name, List<URI> files) throws IOException {
    List<URI> local =
        files.stream()
            .filter(file -> FileSystems.isLocal(file) && !uploaded.containsKey(file))
            .toList();
    if (!local.isEmpty()) {
      area.create(directory);
      long bytes =
          local.stream().mapToLong(file -> FileSystems.localPath(file).toFile().length()).sum();
      invocation.console().say("Uploading " + name + " (" + Quantities.bytes(bytes) + ").");
    }
    for (URI file : local) {
      URI copy =
          FileSystems.child(
              directory.file(Integer.toString(uploaded.size())).toUri(), remoteName(file));
      try (InputStream in = FileIo.newInputStream(FileSystems.localPath(file));
          OutputStream out =
              FileIo.named(
                  FileSystems.display(copy),
                  directory.fileSystem().create(new Path(copy), false))) {
        copy(in, out);
      }
      uploaded.put(file, copy);
    }
  }

  /** The user's own name, for messages, less what HDFS does not allow. */
  static String remoteName(URI path) {
    return FileSystems.name(path).replace(':', '_');
  }

  private void copy(InputStream in, OutputStream out) throws IOException {
    byte[] chunk = new byte[CHUNK_BYTES];
    for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
      invocation.interruption().check();
      out.write(chunk, 0, length);
    }
  }
}
