package io.evenkeel.common.commit;

/** A finished file in an output's working directory, which holds a run of the output's bytes. */
public record PartFile(String name, long length) {}
