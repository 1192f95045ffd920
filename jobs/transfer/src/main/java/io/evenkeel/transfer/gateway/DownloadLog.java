package io.evenkeel.transfer.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.json.Json;
import io.evenkeel.transfer.download.Download;
import io.evenkeel.transfer.download.ResponseTask;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The log of downloads, and the active and latest ones for the status. Any thread may use it. */
final class DownloadLog {
  private static final int ENDED_KEPT = 50;

  private final Consumer<String> log;
  private final Map<String, Download> active = new LinkedHashMap<>();
  private final Deque<Download> ended = new ArrayDeque<>();
  private long completed;
  private long sentBytes;

  /** {@code log} gets a line of JSON when a download begins, and another when it ends. */
  DownloadLog(Consumer<String> log) {
    this.log = log;
  }

  /** Takes a download's latest state. An ending that is told twice counts once. */
  synchronized void record(Download download) {
    if (download.state() == Download.State.ACTIVE) {
      if (active.put(download.id(), download) == null) {
        write(download);
      }
    } else if (active.remove(download.id()) != null || !hasEndedAs(download)) {
      write(download);
      completed += download.state() == Download.State.COMPLETE ? 1 : 0;
      sentBytes += download.sentBytes();
      ended.addFirst(download);
      if (ended.size() > ENDED_KEPT) {
        ended.removeLast();
      }
    }
  }

  /** As {@link #record}, for a report that may have been overtaken by the ending. */
  synchronized void update(Download download) {
    active.replace(download.id(), download);
  }

  synchronized void abandon(String id, Download.State state, String reason) {
    Download last = active.get(id);
    if (last != null) {
      record(last.with(new ResponseTask.Progress(state, last.sentBytes(), reason), last.seconds()));
    }
  }

  synchronized void abandonAll(String reason) {
    List.copyOf(active.keySet()).forEach(id -> abandon(id, Download.State.INTERRUPTED, reason));
  }

  synchronized GatewayStatus status(String directory, URI http, URI ftp) {
    List<Download> downloads = new ArrayList<>(active.values());
    Collections.reverse(downloads);
    downloads.addAll(ended);
    return new GatewayStatus(directory, http, ftp, completed, sentBytes, downloads);
  }

  private boolean hasEndedAs(Download download) {
    return ended.stream()
        .anyMatch(each -> each.id().equals(download.id()) && each.state() == download.state());
  }

  private void write(Download download) {
    log.accept(new String(Json.write(download), UTF_8));
  }
}
