package io.evenkeel.appmaster.job;

import io.evenkeel.common.work.Range;
import io.evenkeel.common.work.TaskResult;

/** The one result that counts for a range of a stage. */
public record Accepted(String stage, Range range, String attemptId, TaskResult result) {}
