package io.evenkeel.appmaster.commit;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Output;
import java.io.IOException;
import java.net.URI;
import java.util.List;

/**
 * Turns parts into the output. A crash at any point leaves a state that {@link #commit} can tell
 * and go on from:
 *
 * <ol>
 *   <li>The first part grows until it is the whole result.
 *   <li>A marker says that it is.
 *   <li>It is renamed to the output. So a marker with no first part means that all is done.
 * </ol>
 *
 * Only finished attempts' parts are used, so no stale writer can change the result.
 */
final class Publication {
  /** A check that must pass just before the result appears. */
  interface Condition {
    void check() throws IOException;
  }

  private final Store store;
  private final URI marker;
  private final URI onlyHeader;
  private final Output output;

  Publication(Store store, URI directory, Output output) {
    this.store = store;
    this.marker = FileSystems.child(directory, "_whole");
    this.onlyHeader = FileSystems.child(directory, "_header");
    this.output = output;
  }

  /**
   * Publishes the result, unless that has been done.
   *
   * @param header the whole result, if there are no parts
   */
  void commit(List<Part> parts, byte[] header, Condition condition) throws IOException {
    Part whole =
        parts.isEmpty()
            ? new Part(onlyHeader, header.length)
            : new Part(parts.get(0).path(), parts.stream().mapToLong(Part::length).sum());
    if (store.length(marker) < 0) {
      if (parts.isEmpty()) {
        store.write(onlyHeader, header);
      } else {
        store.join(parts);
      }
      store.verify(whole);
      store.write(marker, new byte[0]);
    } else if (store.length(whole.path()) < 0) {
      // The condition may be false by now: the output can have replaced an input.
      store.verify(new Part(output.path(), whole.length()));
      return;
    }
    condition.check();
    store.publish(whole.path(), output);
  }
}
