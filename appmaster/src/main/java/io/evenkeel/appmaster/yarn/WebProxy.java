package io.evenkeel.appmaster.yarn;

import io.evenkeel.appmaster.page.Pages;
import io.evenkeel.common.rpc.RpcFactory;
import io.evenkeel.common.rpc.TlsKey;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.yarn.api.ApplicationConstants;
import org.apache.hadoop.yarn.webapp.util.WebAppUtils;

/**
 * YARN's web proxy, which is each ResourceManager unless the cluster has a separate one. It is the
 * proxy that authenticates users, so the page answers nobody else, as under YARN's AmIpFilter.
 */
final class WebProxy {
  private final List<URI> proxies;
  private final String applicationId;

  WebProxy(Configuration configuration, String applicationId) {
    String scheme = WebAppUtils.getHttpSchemePrefix(configuration);
    this.proxies =
        WebAppUtils.getProxyHostsAndPortsForAmFilter(configuration).stream()
            .map(authority -> URI.create(scheme + authority))
            .toList();
    this.applicationId = applicationId;
  }

  /** The page's addresses for people. A standby ResourceManager serves the proxy too. */
  List<URI> pages() {
    return proxies.stream()
        .map(proxy -> URI.create(proxy + "/proxy/" + applicationId + "/"))
        .toList();
  }

  /**
   * What the proxy trusts, which YARN hands out where {@code
   * yarn.resourcemanager.application-https.policy} is on.
   */
  static Optional<TlsKey> certificate() throws IOException {
    String store = System.getenv(ApplicationConstants.KEYSTORE_FILE_LOCATION_ENV_NAME);
    return store == null
        ? Optional.empty()
        : Optional.of(
            new TlsKey(
                Files.readAllBytes(Path.of(store)),
                System.getenv(ApplicationConstants.KEYSTORE_PASSWORD_ENV_NAME)));
  }

  Pages guard(Pages pages) {
    return request ->
        isProxy(request.from())
            ? pages.get(request)
            : new Pages.Redirect(
                URI.create(
                    RpcFactory.firstListening(proxies)
                        + "/proxy/redirect/"
                        + applicationId
                        + request.path()));
  }

  /** Resolved each time, within the JVM's cache, since a proxy may move. */
  private boolean isProxy(InetAddress address) {
    return proxies.stream().anyMatch(proxy -> addressesOf(proxy).contains(address));
  }

  private static List<InetAddress> addressesOf(URI proxy) {
    try {
      String authority = proxy.getRawAuthority();
      return List.of(
          InetAddress.getAllByName(NetUtils.createSocketAddr(authority, 0).getHostString()));
    } catch (UnknownHostException e) {
      return List.of();
    }
  }
}
