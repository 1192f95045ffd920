package io.evenkeel.common.files;

import java.io.IOException;
import java.net.URI;

/** Says which working files have been left behind, so that the user can remove them. */
public final class CleanUpException extends IOException {
  public CleanUpException(URI leftBehind, IOException cause) {
    super(
        "Cannot remove %s, so remove it by hand. The cause: %s"
            .formatted(
                FileSystems.display(leftBehind),
                String.valueOf(cause.getMessage()).lines().findFirst().orElse("")),
        cause);
  }
}
