package io.evenkeel.common.run;

import io.evenkeel.common.work.Exit;

/**
 * What became of one command.
 *
 * @param filed whether it has a directory
 */
public record Result(String id, Exit exit, boolean filed) {}
