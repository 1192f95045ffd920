package io.evenkeel.common.staging;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.net.URI;
import java.util.List;

/**
 * Where the master of one application attempt listens.
 *
 * @param pages as a browser reaches it, through each of YARN's proxies
 */
public record MasterAddress(
    @JsonProperty("attempt") int attempt,
    @JsonProperty("control") URI control,
    @JsonProperty("pages") List<URI> pages) {}
