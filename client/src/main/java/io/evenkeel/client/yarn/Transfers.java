package io.evenkeel.client.yarn;

import static java.util.Objects.requireNonNull;

import io.evenkeel.client.cli.Invocation;
import io.evenkeel.client.cli.SharedOptions;
import io.evenkeel.client.job.Submissions;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.commit.Output;
import io.evenkeel.common.control.JobSubmission;
import io.evenkeel.common.files.FileIo;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.PinnedFile;
import io.evenkeel.common.job.ExportRequest;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.staging.StagingDirectory;
import io.evenkeel.common.text.Figures;
import io.evenkeel.formats.text.Source;
import io.evenkeel.matrix.request.ConvertRequest;
import io.evenkeel.matrix.request.GenerateRequest;
import io.evenkeel.matrix.request.MultiplyRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Carries a job's {@code file:} matrices to the cluster, and its {@code file:} result back. */
final class Transfers {
  private static final int CHUNK_BYTES = 1 << 20;
  private static final String INPUTS = "inputs";

  private final Invocation invocation;
  private final FileSystems fileSystems;
  private final StagingArea area;
  private final StagingDirectory directory;
  private final Map<PinnedFile, PinnedFile> uploaded = new LinkedHashMap<>();
  private @Nullable Output localResult;

  Transfers(Invocation invocation, StagingArea area, StagingDirectory directory) {
    this.invocation = invocation;
    this.fileSystems = invocation.fileSystems();
    this.area = area;
    this.directory = directory;
  }

  /** Uploads what is local, and returns the job as the cluster is to see it. */
  JobSubmission send(String jobId, JobRequest request) throws IOException {
    JobRequest remote = request;
    // Staging on a local path means that the nodes share this machine's files.
    boolean onlyHere = !area.isLocal() && request.paths().stream().anyMatch(FileSystems::isLocal);
    if (onlyHere && request instanceof ExportRequest) {
      invocation
          .console()
          .say(
              "The workers read a file: source themselves, so every node must mount it. If they do"
                  + " not, use --local.");
    } else if (onlyHere) {
      area.create(directory);
      if (request instanceof MultiplyRequest multiply) {
        Output output = redirect(multiply.output());
        remote = multiply.movedTo(upload(multiply.a()), upload(multiply.b()), output);
      } else if (request instanceof ConvertRequest convert) {
        Output output = redirect(convert.output());
        remote = new ConvertRequest(upload(convert.source()), convert.type(), output);
      } else if (request instanceof GenerateRequest generate) {
        remote =
            new GenerateRequest(
                generate.rows(),
                generate.columns(),
                generate.type(),
                generate.seed(),
                redirect(generate.output()));
      }
    }
    Path uploads = localResult == null ? directory.path() : directory.file(INPUTS);
    return Submissions.of(
        jobId, remote, invocation.configuration(), uploaded.isEmpty() ? null : uploads.toUri());
  }

  /** Brings the result back if it belongs here. It takes its name only when whole and on disk. */
  void fetch() throws IOException {
    Output output = localResult;
    if (output == null) {
      return;
    }
    java.nio.file.Path target = FileSystems.localPath(output.path());
    java.nio.file.Path draft = target.resolveSibling(".evenkeel-" + directory.path().getName());
    invocation.console().say("Fetching " + target + ".");
    Files.createDirectories(requireNonNull(target.getParent()));
    try {
      try (InputStream in = directory.fileSystem().open(new Path(remoteResult(output)));
          FileChannel out =
              FileIo.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        copy(in, java.nio.channels.Channels.newOutputStream(out));
        out.force(false);
      }
      for (PinnedFile input : uploaded.keySet()) {
        input.check(fileSystems);
      }
      output.publishLocal(draft);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  void cleanUp() throws IOException {
    directory.delete();
  }

  private Output redirect(Output output) {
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
    localResult = output;
    return new Output(remoteResult(output), false);
  }

  private URI remoteResult(Output output) {
    return FileSystems.child(directory.path().toUri(), remoteName(output.path()));
  }

  private Source upload(Source source) throws IOException {
    upload(source.name(), source.pinned());
    return source.copiedTo(uploaded);
  }

  private void upload(String name, List<PinnedFile> files) throws IOException {
    List<PinnedFile> local =
        files.stream()
            .filter(file -> FileSystems.isLocal(file.path()) && !uploaded.containsKey(file))
            .toList();
    if (!local.isEmpty()) {
      long bytes = local.stream().mapToLong(PinnedFile::length).sum();
      invocation.console().say("Uploading " + name + " (" + Figures.bytes(bytes) + ").");
    }
    for (PinnedFile file : local) {
      URI copy =
          FileSystems.child(
              directory.file(INPUTS + "/" + uploaded.size()).toUri(), remoteName(file.path()));
      try (InputStream in = FileIo.newInputStream(FileSystems.localPath(file.path()));
          OutputStream out = directory.fileSystem().create(new Path(copy), false)) {
        copy(in, out);
      }
      file.check(fileSystems);
      uploaded.put(file, PinnedFile.pin(fileSystems, copy));
    }
  }

  /** The user's own name, for messages, less what HDFS does not allow. */
  private static String remoteName(URI path) {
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
