package io.evenkeel.common.job;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.OutputSpec;
import io.evenkeel.common.files.RetryPolicy;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** Copies a job's files between the client's machine and the cluster's staging directory. */
public interface JobStaging {
  FileSystems fileSystems();

  /** Tells the user. */
  void say(String message);

  /**
   * Uploads those of the files that are local, each once.
   *
   * @param name what messages call them
   * @return the copy of each file that has been uploaded so far
   */
  Map<URI, URI> upload(String name, List<URI> files) throws IOException;

  /** Adds a check, which keeps a local result from being fetched by throwing. */
  void checkBeforeFetch(RetryPolicy.Step check);

  /** Where the job is to write its one result. A local one is fetched from there on success. */
  OutputSpec redirect(OutputSpec output) throws IOException;
}
