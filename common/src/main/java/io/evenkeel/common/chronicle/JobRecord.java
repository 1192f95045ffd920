package io.evenkeel.common.chronicle;

import io.evenkeel.common.control.JobStatus;

/** A job and its history, at one moment. */
public record JobRecord(JobStatus status, Chronicle chronicle) {}
