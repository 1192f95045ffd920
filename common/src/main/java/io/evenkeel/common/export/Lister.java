package io.evenkeel.common.export;

import io.evenkeel.common.files.FileSystems;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.security.AccessControlException;

/** Lists any Hadoop file system. A path that is missing gives {@link FileNotFoundException}. */
public final class Lister {
  private final FileSystems fileSystems;

  /** Receives entries one at a time. */
  public interface Visitor {
    void visit(Entry entry) throws IOException;
  }

  public Lister(FileSystems fileSystems) {
    this.fileSystems = fileSystems;
  }

  /** Follows a link, and gives no blocks. */
  public Entry stat(URI path) throws IOException {
    return FileSystems.isLocal(path)
        ? LocalListing.stat(path)
        : HadoopListing.stat(fileSystems.of(path), path);
  }

  /**
   * Visits a directory's entries, or a file itself. HDFS is asked for a page at a time.
   *
   * @param located whether to find the files' blocks, and which files are open
   */
  public void list(URI path, boolean located, Visitor visitor) throws IOException {
    if (FileSystems.isLocal(path)) {
      LocalListing.list(path, visitor);
    } else {
      HadoopListing.list(fileSystems.of(path), path, located, visitor);
    }
  }

  /**
   * Those of the files that a single call shows to be still the same version. The others may be
   * too: not every file system has such a call.
   */
  public Set<SourceFile> findUnchanged(List<SourceFile> files) {
    if (files.size() < 2 || FileSystems.isLocal(files.get(0).path())) {
      return Set.of();
    }
    try {
      return HadoopListing.unchanged(fileSystems.of(files.get(0).path()), files);
    } catch (IOException | IllegalArgumentException | UnsupportedOperationException e) {
      // Such as a router, which lacks the call, or files of several file systems.
      return Set.of();
    }
  }

  /** An open file with the length that a reader can see now, which only a DataNode knows. */
  public Entry withVisibleLength(Entry entry) throws IOException {
    SourceFile file = entry.file();
    long length = HadoopListing.visibleLength(fileSystems.of(file.path()), file);
    return new Entry(
        entry.name(), entry.kind(), file.withLength(length), entry.attributes(), entry.blocks());
  }

  /** Lists as {@code ls} does: the entries of each directory that matches, and each file. */
  public void listMatches(URI pattern, Visitor visitor) throws IOException {
    for (Entry match : new Glob(this).expand(pattern)) {
      try {
        if (match.directory()) {
          list(match.path(), false, visitor);
        } else {
          visitor.visit(match);
        }
      } catch (AccessControlException | AccessDeniedException e) {
        throw Glob.unreadable(match.path(), e);
      }
    }
  }
}
