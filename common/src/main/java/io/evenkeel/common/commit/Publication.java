package io.evenkeel.common.commit;

import io.evenkeel.common.files.FileSystems;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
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
  private final URI headerPart;
  private final Output output;

  Publication(Store store, URI directory, Output output) {
    this.store = store;
    this.marker = FileSystems.child(directory, "_whole");
    this.headerPart = FileSystems.child(directory, "_header");
    this.output = output;
  }

  /**
   * Publishes the result, unless that has been done.
   *
   * @param header what comes before the parts, if the first does not hold it
   */
  void commit(List<Part> parts, byte[] header, Condition condition) throws IOException {
    List<Part> all = new ArrayList<>(parts);
    boolean headed = header.length > 0 || parts.isEmpty();
    if (headed) {
      all.add(0, new Part(headerPart, header.length));
    }
    Part whole = new Part(all.get(0).path(), all.stream().mapToLong(Part::length).sum());
    if (store.length(marker) < 0) {
      // A longer one has begun to take in the parts.
      if (headed && store.length(headerPart) < header.length) {
        store.write(headerPart, header);
      }
      store.join(all);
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
