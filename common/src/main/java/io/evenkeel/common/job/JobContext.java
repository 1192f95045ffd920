package io.evenkeel.common.job;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.settings.WorkerShape;

/**
 * What a job is planned for.
 *
 * @param jobId unlike that of any other job, of any application, with the same output
 * @param workers how many the application wanted when the job was submitted
 */
public record JobContext(String jobId, WorkerShape shape, int workers, FileSystems fileSystems) {}
