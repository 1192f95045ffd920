package io.evenkeel.transfer.gateway;

import io.evenkeel.transfer.download.DownloadException;
import io.evenkeel.transfer.download.ResponseBody;
import io.evenkeel.transfer.download.ResponseExecutor;
import io.evenkeel.transfer.download.ResponseStream;
import io.evenkeel.transfer.ftp.FtpEntry;
import io.evenkeel.transfer.ftp.FtpFileSystem;
import io.evenkeel.transfer.source.SourceEntry;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one FTP login sees: its link's path, within directories that hold nothing else. The link is
 * checked again for each command, since it may expire or be revoked.
 */
final class FtpGateway implements FtpFileSystem {
  private static final Logger LOG = LoggerFactory.getLogger(FtpGateway.class);

  /** {@code entry} is null above the link's path. */
  private record Found(LinkClaims claims, ServedPath path, @Nullable SourceEntry entry) {
    FtpEntry describe() {
      return FtpGateway.describe(path.name(), entry);
    }
  }

  private final LinkUrls urls;
  private final ServedDirectory served;
  private final DownloadManager downloads;
  private final ResponseExecutor listings;
  private final String user;
  private final String password;
  private final String client;

  /** Refuses a login that is not a link's. */
  FtpGateway(
      LinkUrls urls,
      ServedDirectory served,
      DownloadManager downloads,
      ResponseExecutor listings,
      String user,
      String password,
      String client)
      throws DownloadException {
    this.urls = urls;
    this.served = served;
    this.downloads = downloads;
    this.listings = listings;
    this.user = user;
    this.password = password;
    this.client = client;
    try {
      urls.logIn(user, password);
    } catch (DownloadException e) {
      LOG.info("Refused a login from {}: {}", client, e.reason());
      throw e;
    }
  }

  @Override
  public FtpEntry stat(List<String> path) throws IOException {
    return find(path).describe();
  }

  @Override
  public void list(List<String> path, Function<FtpEntry, String> line, ResponseStream stream)
      throws IOException {
    Found found = find(path);
    listings.submitText(stream, out -> list(found, line, out)).result().join();
  }

  @Override
  public void retrieve(List<String> path, long offset, ResponseStream stream) throws IOException {
    Found found = find(path);
    SourceEntry entry = found.entry();
    if (entry == null || entry.directory()) {
      throw DownloadException.missing(found.path() + " is a directory.");
    }
    if (offset > entry.length()) {
      throw DownloadException.missing(found.path() + " has only " + entry.length() + " bytes.");
    }
    ResponseBody body = ResponseBody.of(entry, offset, entry.length());
    downloads.relay("ftp", client, found.claims(), body, stream).result().join();
  }

  private void list(Found found, Function<FtpEntry, String> line, Appendable out)
      throws IOException {
    SourceEntry entry = found.entry();
    if (entry == null) {
      ServedPath next = found.claims().root().upTo(found.path().depth() + 1);
      out.append(line.apply(find(found.claims(), next).describe()));
    } else if (entry.directory()) {
      served.list(found.path(), each -> out.append(line.apply(describe(each.name(), each))));
    } else {
      out.append(line.apply(found.describe()));
    }
  }

  private Found find(List<String> names) throws IOException {
    LinkClaims claims = urls.logIn(user, password);
    List<String> unescaped = names.stream().map(FtpNames::unescape).toList();
    try {
      return find(claims, ServedPath.checked(names));
    } catch (DownloadException e) {
      if (unescaped.equals(names)) {
        throw e;
      }
      return find(claims, ServedPath.checked(unescaped));
    }
  }

  private Found find(LinkClaims claims, ServedPath path) throws IOException {
    boolean above = claims.root().isWithin(path) && !claims.root().equals(path);
    return new Found(claims, path, above ? null : served.find(claims, path));
  }

  private static FtpEntry describe(String name, @Nullable SourceEntry entry) {
    return entry == null
        ? new FtpEntry(FtpNames.escape(name), true, 0, Instant.EPOCH)
        : new FtpEntry(FtpNames.escape(name), entry.directory(), entry.length(), entry.modified());
  }
}
