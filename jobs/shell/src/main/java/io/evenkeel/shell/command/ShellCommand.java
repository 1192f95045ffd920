package io.evenkeel.shell.command;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * One line of a task file.
 *
 * @param line counted from 1
 * @param id depends only on the text and on how many identical commands come before it
 * @param type empty if the line names none
 */
public record ShellCommand(
    @JsonProperty("line") int line,
    @JsonProperty("id") String id,
    @JsonProperty("text") String text,
    @JsonProperty("cost") @Nullable Double cost,
    @JsonProperty("type") String type) {}
