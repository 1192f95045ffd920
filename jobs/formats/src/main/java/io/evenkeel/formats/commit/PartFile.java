package io.evenkeel.formats.commit;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A finished file in an output's working directory, which holds a run of the output's bytes. */
public record PartFile(@JsonProperty("name") String name, @JsonProperty("length") long length) {}
