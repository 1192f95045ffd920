package io.evenkeel.common.staging;

import java.net.URI;

/**
 * Where the master of one application attempt listens.
 *
 * @param page as a browser reaches it, through YARN's proxy
 */
public record MasterAddress(int attempt, URI control, URI page) {}
