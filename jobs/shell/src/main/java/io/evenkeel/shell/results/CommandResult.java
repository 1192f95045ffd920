package io.evenkeel.shell.results;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.shell.command.ExitStatus;

/** How one command ended. One that succeeds without output may have no directory. */
public record CommandResult(
    @JsonProperty("id") String id,
    @JsonProperty("exit") ExitStatus exit,
    @JsonProperty("filed") boolean hasDirectory) {}
