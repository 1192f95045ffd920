package io.evenkeel.transfer.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.transfer.download.DownloadException;
import io.evenkeel.transfer.source.SourceEntry;
import java.net.URI;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;

/** Writes links, and reads those of HTTP. A server's own address ends in a slash. */
final class LinkUrls {
  /** FtpServer reads no longer line, and the user name must hold the path. */
  private static final int MAX_FTP_ARGUMENT = 1000;

  /** What an HTTP request names, and the claims that allow it. */
  record Target(LinkClaims claims, ServedPath path, boolean endsInSlash, boolean metalink) {}

  private final LinkSigner signer;

  LinkUrls(LinkSigner signer) {
    this.signer = signer;
  }

  /** A file's link is pinned, even if the claims are for a directory above it. */
  String http(URI server, LinkClaims claims, ServedPath path, SourceEntry entry)
      throws DownloadException {
    return entry.directory()
        ? server + signer.token(claims) + path.encoded() + "/"
        : server + signer.token(claims.narrowedTo(path, entry.file())) + path.encoded();
  }

  String metalink(URI server, LinkClaims claims) throws DownloadException {
    return server
        + Metalink.PREFIX
        + "/"
        + signer.token(claims)
        + claims.root().encoded()
        + Metalink.SUFFIX;
  }

  /** A login comes before any path, so the user name is the granted path. */
  String ftp(URI server, LinkClaims claims) throws DownloadException {
    byte[] root = claims.root().toString().getBytes(UTF_8);
    String user = Base64.getUrlEncoder().withoutPadding().encodeToString(root);
    if (user.length() > MAX_FTP_ARGUMENT) {
      throw new DownloadException(
          DownloadException.Kind.MALFORMED, claims.root() + " is too long for FTP. Use HTTP.");
    }
    return "%s://%s:%s@%s%s%s"
        .formatted(
            server.getScheme(),
            user,
            signer.token(claims),
            server.getRawAuthority(),
            new ServedPath(claims.root().names().stream().map(FtpNames::escape).toList()).encoded(),
            claims.pin() == null ? "/" : "");
  }

  LinkClaims logIn(String user, String password) throws DownloadException {
    String root;
    try {
      root = new String(Base64.getUrlDecoder().decode(user), UTF_8);
    } catch (IllegalArgumentException e) {
      throw LinkSigner.invalid();
    }
    List<String> names = Arrays.stream(root.split("/")).filter(name -> !name.isEmpty()).toList();
    return signer.check(password, ServedPath.checked(names));
  }

  Target read(String rawPath) throws DownloadException {
    String prefix = "/" + Metalink.PREFIX;
    boolean metalink = rawPath.startsWith(prefix + "/") && rawPath.endsWith(Metalink.SUFFIX);
    String rest =
        metalink
            ? rawPath.substring(prefix.length(), rawPath.length() - Metalink.SUFFIX.length())
            : rawPath;
    boolean endsInSlash = rest.endsWith("/");
    List<String> segments =
        List.of(rest.substring(0, rest.length() - (endsInSlash ? 1 : 0)).split("/", -1));
    if (segments.size() < 2) {
      throw LinkSigner.invalid();
    }
    ServedPath path = ServedPath.decode(segments.subList(2, segments.size()));
    return new Target(signer.check(segments.get(1), path), path, endsInSlash, metalink);
  }
}
