package io.evenkeel.common.work;

/** The work of a task that only takes virtual time. It is never sent to a real worker. */
public record SimulatedWork() implements Work {}
