package io.evenkeel.client.job;

import io.evenkeel.common.job.JobRequest;
import io.evenkeel.common.job.JobSubmission;
import io.evenkeel.common.settings.Settings;
import java.net.URI;
import java.security.SecureRandom;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Puts the user's settings to a request. */
public final class Submissions {
  private Submissions() {}

  public static String newId() {
    return JobSubmission.newId(new SecureRandom());
  }

  public static JobSubmission of(
      String id, JobRequest request, Configuration configuration, @Nullable URI uploads) {
    return new JobSubmission(
        id,
        request,
        Settings.POLICY.in(configuration),
        Settings.ENTROPY_THRESHOLD.in(configuration),
        Settings.TIMEOUT.in(configuration).toMillis() / 1000.0,
        Settings.CLIENT_TIMEOUT.in(configuration).toMillis() / 1000.0,
        Settings.SLOWDOWN.in(configuration),
        uploads);
  }
}
