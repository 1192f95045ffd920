package io.evenkeel.common.commit;

import java.net.URI;

/** A file that holds a run of a result's bytes. */
record Part(URI path, long length) {}
