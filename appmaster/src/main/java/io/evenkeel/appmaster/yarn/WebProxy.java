package io.evenkeel.appmaster.yarn;

import io.evenkeel.common.wire.Network;
import io.evenkeel.common.wire.Pages;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.NetUtils;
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

  /** The page's address for people. */
  URI page() {
    return URI.create(living() + "/proxy/" + applicationId + "/");
  }

  Pages guard(Pages pages) {
    return (from, path) ->
        isProxy(from)
            ? pages.get(from, path)
            : new Pages.Redirect(URI.create(living() + "/proxy/redirect/" + applicationId + path));
  }

  /** A standby ResourceManager serves the proxy too, so any that is up will do. */
  private URI living() {
    return proxies.size() == 1
        ? proxies.get(0)
        : proxies.stream().filter(Network::isListening).findFirst().orElse(proxies.get(0));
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
