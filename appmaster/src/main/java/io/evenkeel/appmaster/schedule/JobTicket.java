package io.evenkeel.appmaster.schedule;

import io.evenkeel.appmaster.balance.Policy;
import io.evenkeel.appmaster.job.Job;

/**
 * A planned job, as it is handed to the scheduler.
 *
 * @param timeoutSeconds 0 for no limit
 */
public record JobTicket(
    String id,
    String description,
    String policyName,
    Policy policy,
    double timeoutSeconds,
    Job job,
    JobLifecycle lifecycle) {}
