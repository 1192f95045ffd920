package io.evenkeel.transfer.gateway;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.transfer.download.DownloadException;
import io.evenkeel.transfer.source.SourceEntry;
import io.evenkeel.transfer.source.SourceFile;
import io.evenkeel.transfer.source.SourceLister;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/** The served directory. Every path that a client names is looked up here, and nowhere else. */
final class ServedDirectory {
  private static final String SNAPSHOTS = ".snapshot";
  private static final String RESERVED = ".reserved";

  private final URI directory;
  private final ServedPath root;
  private final ServedPath stagingArea;
  private final FileSystems fileSystems;
  private final SourceLister lister;

  ServedDirectory(URI directory, URI staging, FileSystems fileSystems) {
    this.directory = directory;
    this.root = ServedPath.of(directory);
    this.stagingArea = ServedPath.of(staging).upTo(ServedPath.of(staging).depth() - 1);
    this.fileSystems = fileSystems;
    this.lister = new SourceLister(fileSystems);
  }

  /** The path of a link that the owner asks for. */
  ServedPath pathOf(URI asked) throws IOException {
    try {
      fileSystems.of(directory).makeQualified(new Path(asked));
      ServedPath path = ServedPath.of(asked);
      if (path.isWithin(root)) {
        return path;
      }
    } catch (IllegalArgumentException e) {
      throw outside(asked);
    }
    throw outside(asked);
  }

  /** What a link shows at a path: a directory, or a file with its blocks. */
  SourceEntry find(LinkClaims claims, ServedPath path) throws IOException {
    LinkClaims.Pin pin = claims.pin();
    if (!path.isWithin(claims.root()) || (pin != null && !path.equals(claims.root()))) {
      throw LinkSigner.invalid();
    }
    // A directory's link is to what it holds now, and not to all that it has ever held.
    if (path.names().subList(claims.root().depth(), path.depth()).contains(SNAPSHOTS)) {
      throw missing(path);
    }
    SourceEntry entry = find(path);
    if (pin == null) {
      return entry;
    }
    SourceFile file = entry.file();
    // The first bytes of a file that is being appended to are still the version that they were.
    SourceFile pinned =
        file.open() && pin.length() < file.length() ? file.withLength(pin.length()) : file;
    if (entry.directory() || !LinkClaims.Pin.of(pinned).equals(pin)) {
      throw new DownloadException(
          DownloadException.Kind.CHANGED,
          path + " has changed since this link was made. Ask for a new link, and start afresh.");
    }
    return new SourceEntry(entry.name(), entry.kind(), pinned, entry.attributes(), entry.blocks());
  }

  SourceEntry find(ServedPath path) throws IOException {
    try {
      if (!isServed(path)) {
        throw missing(path);
      }
      SourceEntry entry = lister.stat(uri(path));
      if (entry.kind() == SourceEntry.Kind.OTHER) {
        throw missing(path);
      }
      return entry.directory() ? entry : located(path);
    } catch (AccessControlException | AccessDeniedException e) {
      throw denied(path, e);
    } catch (FileNotFoundException | FileSystemException | IllegalArgumentException e) {
      // The last is how Hadoop refuses a name that it does not allow.
      throw missing(path);
    }
  }

  /** Shows the files and directories of a directory that {@link #find} has given. */
  void list(ServedPath path, SourceLister.Visitor visitor) throws IOException {
    try {
      // Only a listing with blocks tells which files are open, and so longer than they seem.
      lister.list(
          uri(path),
          true,
          entry -> {
            if (entry.kind() != SourceEntry.Kind.OTHER && isServed(path.child(entry.name()))) {
              visitor.visit(entry.file().open() ? withVisibleLengthIfKnown(entry) : entry);
            }
          });
    } catch (AccessControlException | AccessDeniedException e) {
      throw denied(path, e);
    } catch (FileNotFoundException e) {
      throw missing(path);
    }
  }

  private SourceEntry located(ServedPath file) throws IOException {
    List<SourceEntry> found = new ArrayList<>();
    lister.list(
        uri(file),
        true,
        entry -> {
          if (!ServedPath.of(entry.path()).equals(file)) {
            throw missing(file);
          }
          found.add(entry.file().open() ? lister.withVisibleLength(entry) : entry);
        });
    return found.stream().findFirst().orElseThrow(() -> missing(file));
  }

  /** One file whose DataNodes are silent should not hide its neighbours. */
  private SourceEntry withVisibleLengthIfKnown(SourceEntry entry) {
    try {
      return lister.withVisibleLength(entry);
    } catch (IOException e) {
      return entry;
    }
  }

  private boolean isServed(ServedPath path) throws IOException {
    return path.isWithin(root)
        && !path.upTo(1).name().equals(RESERVED)
        && !isStaging(path)
        && !crossesSymlink(path);
  }

  /** Staging directories, and their snapshots, hold the secrets of the owner's applications. */
  private boolean isStaging(ServedPath path) {
    List<String> names = new ArrayList<>(path.names());
    for (int at = names.indexOf(SNAPSHOTS); at >= 0; at = names.indexOf(SNAPSHOTS)) {
      names.subList(at, Math.min(at + 2, names.size())).clear();
    }
    ServedPath present = new ServedPath(names);
    return names.contains(Settings.STAGING_DIR.defaultText())
        || (present.isWithin(stagingArea)
            && present.depth() > stagingArea.depth()
            && names.get(stagingArea.depth()).startsWith("application_"));
  }

  private boolean crossesSymlink(ServedPath path) {
    return FileSystems.isLocal(directory)
        && IntStream.rangeClosed(root.depth() + 1, path.depth())
            .anyMatch(depth -> Files.isSymbolicLink(FileSystems.localPath(uri(path.upTo(depth)))));
  }

  private URI uri(ServedPath path) {
    return new Path(directory.getScheme(), directory.getAuthority(), path.toString()).toUri();
  }

  private BadInputException outside(URI asked) {
    return new BadInputException(
        FileSystems.display(asked)
            + " is not within "
            + FileSystems.display(directory)
            + ", which this application serves. Name a path there, or start another application.");
  }

  private static DownloadException missing(ServedPath path) {
    return DownloadException.missing(path + " does not exist, or is not served.");
  }

  private static DownloadException denied(ServedPath path, IOException cause) {
    return new DownloadException(
        DownloadException.Kind.FORBIDDEN,
        "The application's owner may not read " + path + ".",
        cause);
  }
}
