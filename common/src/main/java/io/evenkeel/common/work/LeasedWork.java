package io.evenkeel.common.work;

/** Work that the job's client asks of the worker itself, once the master has leased it the task. */
public record LeasedWork() implements Work {}
