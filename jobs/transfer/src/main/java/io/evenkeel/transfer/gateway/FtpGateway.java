package io.evenkeel.transfer.gateway;

import io.evenkeel.transfer.download.DownloadException;
import io.evenkeel.transfer.download.ResponseBody;
import io.evenkeel.transfer.download.ResponseExecutor;
import io.evenkeel.transfer.download.ResponseStream;
import io.evenkeel.transfer.ftp.FtpFileSystem;
import io.evenkeel.transfer.source.Entry;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What FTP clients see: the granted path, within directories that hold nothing else. */
final class FtpGateway implements FtpFileSystem {
  private static final Logger LOG = LoggerFactory.getLogger(FtpGateway.class);

  private final LinkUrls urls;
  private final ServedTree tree;
  private final DownloadManager downloads;
  private final ResponseExecutor listings;

  FtpGateway(LinkUrls urls, ServedTree tree, DownloadManager downloads, ResponseExecutor listings) {
    this.urls = urls;
    this.tree = tree;
    this.downloads = downloads;
    this.listings = listings;
  }

  @Override
  public Tree logIn(String user, String password, String client) throws DownloadException {
    try {
      urls.logIn(user, password);
    } catch (DownloadException e) {
      LOG.info("Refused a login from {}: {}", client, e.reason());
      throw e;
    }
    return new Login(user, password, client);
  }

  private static Item item(String name, Entry entry) {
    return new Item(
        FtpNames.spell(name), entry.directory(), entry.length(), ServedTree.modified(entry));
  }

  /** The link is checked again for each command, since it may expire or be revoked. */
  private final class Login implements Tree {
    /** {@code entry} is null above the granted path. */
    private record Found(LinkClaims claims, ServedPath path, @Nullable Entry entry) {
      Item item() {
        return entry == null
            ? new Item(FtpNames.spell(path.name()), true, 0, Instant.EPOCH)
            : FtpGateway.item(path.name(), entry);
      }
    }

    private final String user;
    private final String password;
    private final String client;

    Login(String user, String password, String client) {
      this.user = user;
      this.password = password;
      this.client = client;
    }

    @Override
    public Item item(List<String> path) throws IOException {
      return find(path).item();
    }

    @Override
    public void list(List<String> path, Function<Item, String> line, ResponseStream stream)
        throws IOException {
      Found found = find(path);
      listings.submit(stream, sink -> list(found, line, new TextBuffer(sink))).ending().join();
    }

    @Override
    public void retrieve(List<String> path, long offset, ResponseStream stream) throws IOException {
      Found found = find(path);
      Entry entry = found.entry();
      if (entry == null || entry.directory()) {
        throw new DownloadException(
            DownloadException.Kind.MISSING, found.path() + " is a directory.");
      }
      if (offset > entry.length()) {
        throw new DownloadException(
            DownloadException.Kind.MISSING,
            found.path() + " has only " + entry.length() + " bytes.");
      }
      var request =
          new DownloadManager.Request(
              "ftp", client, found.claims(), ResponseBody.from(entry, offset));
      downloads.relay(request, stream).ending().join();
    }

    private void list(Found found, Function<Item, String> line, TextBuffer text)
        throws IOException {
      Entry entry = found.entry();
      if (entry == null) {
        ServedPath next = found.claims().root().upTo(found.path().depth() + 1);
        text.add(line.apply(find(found.claims(), next).item()));
      } else if (entry.directory()) {
        tree.list(found.path(), each -> text.add(line.apply(FtpGateway.item(each.name(), each))));
      } else {
        text.add(line.apply(found.item()));
      }
      text.flush();
    }

    private Found find(List<String> names) throws IOException {
      LinkClaims claims = urls.logIn(user, password);
      List<String> meant = names.stream().map(FtpNames::read).toList();
      try {
        return find(claims, ServedPath.checked(names));
      } catch (DownloadException e) {
        if (meant.equals(names)) {
          throw e;
        }
        return find(claims, ServedPath.checked(meant));
      }
    }

    private Found find(LinkClaims claims, ServedPath path) throws IOException {
      boolean above = claims.root().isWithin(path) && !claims.root().equals(path);
      return new Found(claims, path, above ? null : tree.find(claims, path));
    }
  }
}
