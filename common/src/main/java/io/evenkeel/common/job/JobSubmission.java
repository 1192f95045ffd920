package io.evenkeel.common.job;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import java.net.URI;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A job and how to run it. The client chooses the id, so submitting again is harmless.
 *
 * @param timeoutSeconds 0 for no limit
 * @param clientSeconds how long the job goes on without a call from a client, or 0 for ever
 * @param slowdown above 1, the job's first worker takes this many times as long, to test the
 *     balancer
 * @param uploads a directory of copied inputs, which goes when the job ends
 */
public record JobSubmission(
    @JsonProperty("id") String id,
    @JsonProperty("request") JobRequest request,
    @JsonProperty("policy") String policy,
    @JsonProperty("entropyThreshold") double entropyThreshold,
    @JsonProperty("timeoutSeconds") double timeoutSeconds,
    @JsonProperty("clientSeconds") double clientSeconds,
    @JsonProperty("slowdown") double slowdown,
    @JsonProperty("uploads") @Nullable URI uploads) {
  private static final Pattern ID = Pattern.compile("job_[0-9a-f]{12}");

  public JobSubmission {
    requireNonNull(request, "request");
    if (policy.equals("block") && !request.usesTransferSlots()) {
      throw new BadInputException("The policy block is for exports. Choose another with --policy.");
    }
    // The id becomes part of file names.
    if (!isId(id)) {
      throw new IllegalArgumentException("Not a job id: " + id);
    }
  }

  public JobSubmission withRequest(JobRequest other) {
    return new JobSubmission(
        id, other, policy, entropyThreshold, timeoutSeconds, clientSeconds, slowdown, uploads);
  }

  public static String newId() {
    return newId(new SecureRandom());
  }

  public static String newId(RandomGenerator random) {
    return "job_" + HexFormat.of().toHexDigits(random.nextLong(), 12);
  }

  public static boolean isId(String text) {
    return ID.matcher(text).matches();
  }
}
