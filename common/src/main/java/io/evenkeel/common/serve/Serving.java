package io.evenkeel.common.serve;

import java.net.URI;
import java.util.List;

/**
 * An application's gateway at one moment. It holds no link.
 *
 * @param completed downloads, since this master began
 * @param sentBytes by the downloads that have ended since then
 * @param downloads the active ones, then the latest that ended, each newest first
 */
public record Serving(
    String directory, URI http, URI ftp, long completed, long sentBytes, List<Download> downloads) {
  public Serving {
    downloads = List.copyOf(downloads);
  }

  public List<Download> active() {
    return downloads.stream().filter(each -> each.state() == Download.State.ACTIVE).toList();
  }
}
