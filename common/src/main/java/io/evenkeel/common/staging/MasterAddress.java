package io.evenkeel.common.staging;

import java.net.URI;

/** Where the master of one application attempt listens. */
public record MasterAddress(int attempt, URI control) {}
