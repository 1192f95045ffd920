package io.evenkeel.common.staging;

import io.evenkeel.common.control.JobSubmission;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * What an application is for.
 *
 * @param job its one job, or null for a standing application
 */
public record ApplicationSpec(URI staging, int workers, @Nullable JobSubmission job) {}
