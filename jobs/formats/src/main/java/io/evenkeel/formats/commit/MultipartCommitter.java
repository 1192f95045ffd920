package io.evenkeel.formats.commit;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Threads;
import io.evenkeel.common.files.Directory;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.MultipartUploader;
import io.evenkeel.common.files.MultipartUploader.Receipt;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.files.RetryPolicy;
import io.evenkeel.common.staging.StoredJson;
import io.evenkeel.formats.commit.OutputCommitter.Precondition;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/**
 * Commits to an object store, which cannot join files, and renames by copying and deleting.
 *
 * <ol>
 *   <li>Each file is sent to its final name as a multipart upload, which no reader sees yet.
 *   <li>The precondition and the output's name are checked, and a marker says so.
 *   <li>The uploads are completed. A directory first has any earlier output moved aside, by {@link
 *       ReplacedOutput}, and gets its {@code _SUCCESS} last.
 * </ol>
 *
 * The parts stay until the clean-up, so a repeated commit uploads the same bytes again. If it finds
 * the marker it skips the precondition, since the output may have replaced an input, and it
 * tolerates what it may itself have published.
 */
final class MultipartCommitter implements Committer {
  private static final String MARKER = "_checked";
  private static final String UPLOAD = "_upload-";
  private static final int STREAMS = 16;

  /** S3 takes parts of 5 MiB or more, and this many. */
  private static final int MAX_PARTS = 10_000;

  private static final long PART_BYTES = 16 << 20;

  /** Stored in the working directory, since an upload that is not aborted is kept and billed. */
  record Upload(@JsonProperty("path") String path, @JsonProperty("id") String id) {}

  /** {@code record} is the path at which the upload is stored. */
  private record SentFile(Upload upload, String record, long length, List<Future<Receipt>> parts) {}

  private final FileSystems fileSystems;
  private final RetryPolicy.Call<MultipartUploader> uploaders;
  private final Directory parent;
  private final String workingDirectory;
  private final String output;
  private final boolean overwrite;
  private final ReplacedOutput replaced;

  /** Both the directory of the parts and the output are names in {@code parent}. */
  MultipartCommitter(
      FileSystems fileSystems,
      RetryPolicy.Call<MultipartUploader> uploaders,
      Directory parent,
      String workingDirectory,
      String output,
      boolean overwrite) {
    this.fileSystems = fileSystems;
    this.uploaders = uploaders;
    this.parent = parent;
    this.workingDirectory = workingDirectory;
    this.output = output;
    this.overwrite = overwrite;
    this.replaced = new ReplacedOutput(parent, workingDirectory, output);
  }

  @Override
  public void commit(OutputFile file, Precondition precondition) throws IOException {
    try {
      upload(Map.of(output, file), () -> claim(precondition, () -> checkName(file)));
    } catch (FileAlreadyExistsException taken) {
      upload(Map.of(workingDirectory + KEPT, file), () -> {});
      throw taken;
    }
  }

  @Override
  public void commit(Map<String, OutputFile> files, Precondition precondition) throws IOException {
    try {
      uploadDirectory(
          output,
          files,
          () -> {
            claim(precondition, () -> checkName(files));
            if (overwrite) {
              replaced.moveAside(files.keySet());
            }
          });
    } catch (FileAlreadyExistsException | BadInputException taken) {
      uploadDirectory(workingDirectory + KEPT, files, () -> {});
      throw taken;
    }
  }

  @Override
  public boolean isPartlyPublished() throws IOException {
    return parent.exists(path(MARKER)) && lacksSuccess(output) && !replaced.exists();
  }

  @Override
  public URI replacedOutput() {
    return replaced.location();
  }

  @Override
  public Optional<URI> cleanUp() throws IOException {
    try (MultipartUploader uploader = uploaders.call()) {
      for (String name : parent.list(workingDirectory)) {
        if (name.startsWith(UPLOAD)) {
          Upload upload = read(path(name));
          uploader.abort(upload.path(), upload.id());
        }
      }
    }
    replaced.restoreOrDelete();
    parent.delete(workingDirectory);
    String kept = workingDirectory + KEPT;
    if (lacksSuccess(kept)) {
      parent.delete(kept);
    }
    return parent.exists(kept) ? Optional.of(parent.resolve(kept)) : Optional.empty();
  }

  /** Returns only if the output's name may be written. */
  private void claim(Precondition precondition, RetryPolicy.Step checkName) throws IOException {
    if (!parent.exists(path(MARKER))) {
      precondition.check();
    }
    checkName.run();
    parent.create(path(MARKER)).close();
  }

  private void checkName(OutputFile file) throws IOException {
    if (overwrite
        ? parent.isDirectory(output)
        : parent.exists(output) && !(parent.exists(path(MARKER)) && mayBe(output, file))) {
      throw nameTaken();
    }
  }

  private void checkName(Map<String, OutputFile> files) throws IOException {
    if (overwrite) {
      OutputSpec.checkReplaceable(parent, output);
    } else if (parent.exists(output) && !(parent.exists(path(MARKER)) && holdsOnly(files))) {
      throw nameTaken();
    }
  }

  private boolean holdsOnly(Map<String, OutputFile> files) throws IOException {
    if (!parent.isDirectory(output)) {
      return false;
    }
    for (String name : parent.list(output)) {
      OutputFile file = files.get(name);
      if (file == null ? !name.equals(SUCCESS) : !mayBe(output + "/" + name, file)) {
        return false;
      }
    }
    return true;
  }

  /** An object does not say who wrote it, so this goes by its length. */
  private boolean mayBe(String path, OutputFile file) throws IOException {
    return parent.length(path) == file.length() && !parent.isDirectory(path);
  }

  private boolean lacksSuccess(String path) throws IOException {
    return parent.isDirectory(path) && !parent.exists(path + "/" + SUCCESS);
  }

  private FileAlreadyExistsException nameTaken() {
    return new FileAlreadyExistsException(FileSystems.display(parent.resolve(output)));
  }

  private void uploadDirectory(String target, Map<String, OutputFile> files, RetryPolicy.Step check)
      throws IOException {
    Map<String, OutputFile> byPath = new LinkedHashMap<>();
    files.forEach((name, file) -> byPath.put(target + "/" + name, file));
    upload(
        byPath,
        () -> {
          check.run();
          parent.delete(parent.isDirectory(target) ? target + "/" + SUCCESS : target);
        });
    for (String name : parent.list(target)) {
      if (!files.containsKey(name)) {
        parent.delete(target + "/" + name);
      }
    }
    parent.create(target + "/" + SUCCESS).close();
  }

  /** The step runs when all has been sent, and before anything appears. */
  private void upload(Map<String, OutputFile> files, RetryPolicy.Step beforeCompleting)
      throws IOException {
    ExecutorService threads = Threads.pool("upload", STREAMS);
    try (MultipartUploader uploader = uploaders.call()) {
      List<SentFile> sent = new ArrayList<>();
      for (Map.Entry<String, OutputFile> file : files.entrySet()) {
        sent.add(send(uploader, file.getKey(), file.getValue(), threads));
      }
      for (SentFile file : sent) {
        Threads.awaitAll(file.parts());
      }
      // A master that was paused must not touch what its successor has published.
      if (!sent.isEmpty() && !parent.exists(sent.get(0).record())) {
        throw new IOException("Another master has cleaned up " + workingDirectory);
      }
      beforeCompleting.run();
      ParallelSteps.forEach(sent, file -> complete(uploader, file));
    } finally {
      threads.shutdownNow();
    }
  }

  private SentFile send(
      MultipartUploader uploader, String path, OutputFile file, ExecutorService threads)
      throws IOException {
    Upload upload = new Upload(path, uploader.start(path));
    String record = path(UPLOAD + UUID.randomUUID());
    try (OutputStream out = parent.create(record)) {
      out.write(StoredJson.write(upload));
    }
    long length = file.length();
    long partBytes = Math.max(PART_BYTES, length / MAX_PARTS + 1);
    List<Future<Receipt>> parts = new ArrayList<>();
    // An empty file has one part too.
    while (parts.isEmpty() || parts.size() * partBytes < length) {
      long from = parts.size() * partBytes;
      long to = Math.min(length, from + partBytes);
      int number = parts.size() + 1;
      parts.add(
          threads.submit(
              () -> {
                URI directory = parent.resolve(workingDirectory);
                try (InputStream in = new JoinedStream(fileSystems, directory, file, from, to)) {
                  return uploader.put(path, upload.id(), number, to == length, in, to - from);
                }
              }));
    }
    return new SentFile(upload, record, length, parts);
  }

  private void complete(MultipartUploader uploader, SentFile file) throws IOException {
    String path = file.upload().path();
    uploader.complete(path, file.upload().id(), Threads.awaitAll(file.parts()));
    OutputCommitter.verify(parent, path, file.length());
    parent.delete(file.record());
  }

  private Upload read(String path) throws IOException {
    try (InputStream in = parent.open(path)) {
      return StoredJson.read(
          in.readAllBytes(), Upload.class, FileSystems.display(parent.resolve(path)));
    }
  }

  private String path(String name) {
    return workingDirectory + "/" + name;
  }
}
