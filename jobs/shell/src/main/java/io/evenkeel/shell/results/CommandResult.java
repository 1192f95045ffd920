package io.evenkeel.shell.results;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.shell.command.ExitStatus;

/**
 * What became of one command.
 *
 * @param filed whether it has a directory
 */
public record CommandResult(
    @JsonProperty("id") String id,
    @JsonProperty("exit") ExitStatus exit,
    @JsonProperty("filed") boolean filed) {}
