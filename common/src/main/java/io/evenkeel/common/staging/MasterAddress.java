package io.evenkeel.common.staging;

import java.net.URI;
import java.util.List;

/**
 * Where the master of one application attempt listens.
 *
 * @param pages as a browser reaches it, through each of YARN's proxies
 */
public record MasterAddress(int attempt, URI control, List<URI> pages) {}
