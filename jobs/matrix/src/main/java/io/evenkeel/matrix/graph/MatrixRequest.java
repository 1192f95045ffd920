package io.evenkeel.matrix.graph;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobStaging;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.spi.Source;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;

/** A request that reads matrices and writes one result, any of which may be local to the client. */
public interface MatrixRequest extends JobRequest {
  OutputSpec output();

  /**
   * The same request as the cluster is to see it. The output goes first, since it may be refused.
   */
  @Override
  JobRequest stage(JobStaging staging) throws IOException;

  /** The same matrix, read from copies of its local files. */
  static Source upload(Source source, JobStaging staging) throws IOException {
    FileSystems fileSystems = staging.fileSystems();
    Map<URI, URI> uploaded =
        staging.upload(source.name(), source.pinned().stream().map(PinnedFile::path).toList());
    Map<PinnedFile, PinnedFile> copies = new HashMap<>();
    for (PinnedFile file : source.pinned()) {
      URI copy = uploaded.get(file.path());
      if (copy != null) {
        file.check(fileSystems);
        staging.checkBeforeFetch(() -> file.check(fileSystems));
        copies.put(file, PinnedFile.pin(fileSystems, copy));
      }
    }
    return source.copiedTo(copies);
  }
}
