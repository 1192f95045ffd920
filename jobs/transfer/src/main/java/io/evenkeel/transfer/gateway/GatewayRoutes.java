package io.evenkeel.transfer.gateway;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.rpc.Route;
import io.evenkeel.transfer.download.Download;
import io.evenkeel.transfer.http.HttpRequest;
import io.evenkeel.transfer.http.HttpResponse;
import java.net.URI;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The calls on the master of an application that serves a directory. */
public final class GatewayRoutes {
  /** What a link is for. */
  public enum Form {
    @JsonProperty("HTTP")
    HTTP,
    @JsonProperty("METALINK")
    METALINK,
    @JsonProperty("FTP")
    FTP
  }

  /** The owner's request for a link. */
  public record LinkRequest(
      @JsonProperty("path") URI path,
      @JsonProperty("form") Form form,
      @JsonProperty("lifetimeSeconds") long lifetimeSeconds) {}

  /**
   * A link.
   *
   * @param id what the log calls it
   * @param open whether its file is still being written
   * @param uncertified whether the gateway has a certificate that does not name the link's host
   */
  public record Link(
      @JsonProperty("url") String url,
      @JsonProperty("id") String id,
      @JsonProperty("expires") String expires,
      @JsonProperty("directory") boolean directory,
      @JsonProperty("open") boolean open,
      @JsonProperty("uncertified") boolean uncertified) {}

  /** A request that has come to a worker. Only the master can check a link. */
  public record ForwardedRequest(
      @JsonProperty("workerId") String workerId, @JsonProperty("request") HttpRequest request) {}

  /**
   * A download that may go ahead.
   *
   * @param keyId that of the key which signed its link
   */
  public record Permit(
      @JsonProperty("download") Download download, @JsonProperty("keyId") long keyId) {}

  /** What a worker is to answer, with a permit if that has a body. */
  public record ForwardedResponse(
      @JsonProperty("response") HttpResponse response,
      @JsonProperty("permit") @Nullable Permit permit) {}

  /** A sender's active downloads, and those whose end the master has not acknowledged. */
  public record DownloadReport(@JsonProperty("permits") List<Permit> permits) {}

  /** The ids of the downloads whose links have been revoked. */
  public record Revoked(@JsonProperty("ids") Set<String> ids) {}

  public static final Route<LinkRequest, Link> LINK =
      new Route<>("/v1/serve/link", LinkRequest.class, Link.class);
  public static final Route<Route.Empty, Route.Empty> REVOKE =
      new Route<>("/v1/serve/revoke", Route.Empty.class, Route.Empty.class);
  public static final Route<ForwardedRequest, ForwardedResponse> FORWARD =
      new Route<>("/v1/serve/arrival", ForwardedRequest.class, ForwardedResponse.class);
  public static final Route<DownloadReport, Revoked> REPORT =
      new Route<>("/v1/serve/news", DownloadReport.class, Revoked.class);

  private GatewayRoutes() {}
}
