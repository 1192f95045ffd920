package io.evenkeel.appmaster.master;

import io.evenkeel.appmaster.status.JobStatus;
import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.protocol.Failure;
import io.evenkeel.common.staging.ApplicationHeader;
import io.evenkeel.common.staging.StagingDirectory;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Ends the jobs of an application that was killed, from its journal. It runs in a client, since no
 * master is left.
 */
public interface OfflineRecovery {
  static OfflineRecovery open(FileSystems fileSystems, StagingDirectory staging)
      throws IOException {
    Optional<ApplicationHeader> other =
        staging.readHeader().filter(ApplicationHeader::isOfAnotherRelease);
    return other.isPresent()
        ? new OtherReleaseRecovery(fileSystems, staging, other.get().release())
        : new SameReleaseRecovery(fileSystems, staging);
  }

  /** The recorded jobs, oldest first. */
  List<String> jobIds();

  /**
   * Ends one job and removes its hidden files. Empty if the journal has no such job.
   *
   * @throws JobFailedException if the staging directory must stay, for a commit to be finished
   */
  Optional<JobStatus> endJob(String jobId, Failure cause) throws IOException;

  /**
   * Cleans up after every job, with the results that it had, and commits none.
   *
   * @throws JobFailedException if the staging directory must stay, for a commit to be finished
   */
  void discardAll() throws IOException;
}
