package io.evenkeel.transfer.gateway;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.json.Json;
import io.evenkeel.transfer.download.Download;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An application's gateway at one moment. It holds no link.
 *
 * @param completed downloads, since this master began
 * @param sentBytes by the downloads that have ended since then
 * @param downloads the active ones, then the latest that ended, each newest first
 */
public record GatewayStatus(
    @JsonProperty("directory") String directory,
    @JsonProperty("http") URI http,
    @JsonProperty("ftp") URI ftp,
    @JsonProperty("completed") long completed,
    @JsonProperty("sentBytes") long sentBytes,
    @JsonProperty("downloads") List<Download> downloads) {
  public GatewayStatus {
    downloads = List.copyOf(downloads);
  }

  /** From the status of an application's service, which is null unless it serves a directory. */
  public static Optional<GatewayStatus> in(@Nullable Object service) {
    return Optional.ofNullable(service).map(status -> Json.convert(status, GatewayStatus.class));
  }

  public List<Download> active() {
    return downloads.stream().filter(each -> each.state() == Download.State.ACTIVE).toList();
  }
}
