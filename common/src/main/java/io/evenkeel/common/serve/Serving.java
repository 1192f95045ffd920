package io.evenkeel.common.serve;

import com.fasterxml.jackson.annotation.JsonProperty;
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
    @JsonProperty("directory") String directory,
    @JsonProperty("http") URI http,
    @JsonProperty("ftp") URI ftp,
    @JsonProperty("completed") long completed,
    @JsonProperty("sentBytes") long sentBytes,
    @JsonProperty("downloads") List<Download> downloads) {
  public Serving {
    downloads = List.copyOf(downloads);
  }

  public List<Download> active() {
    return downloads.stream().filter(each -> each.state() == Download.State.ACTIVE).toList();
  }
}
