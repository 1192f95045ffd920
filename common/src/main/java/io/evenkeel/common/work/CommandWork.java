package io.evenkeel.common.work;

/** Runs one shell command, which is the only unit. */
public record CommandWork(ShellCommand command, boolean repeatable, RunOptions options)
    implements Work {}
