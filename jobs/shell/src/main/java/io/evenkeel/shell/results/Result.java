package io.evenkeel.shell.results;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.shell.command.Exit;

/**
 * What became of one command.
 *
 * @param filed whether it has a directory
 */
public record Result(
    @JsonProperty("id") String id,
    @JsonProperty("exit") Exit exit,
    @JsonProperty("filed") boolean filed) {}
