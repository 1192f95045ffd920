package io.evenkeel.common.work;

import org.jspecify.annotations.Nullable;

/**
 * One line of a task file.
 *
 * @param line counted from 1
 * @param id depends only on the text and on how many identical commands come before it
 * @param type empty if the line names none
 */
public record ShellCommand(int line, String id, String text, @Nullable Double cost, String type) {}
