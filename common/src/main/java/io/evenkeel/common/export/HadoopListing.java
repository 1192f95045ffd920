package io.evenkeel.common.export;

import io.evenkeel.common.job.Range;
import io.evenkeel.common.lease.RangeBatch;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.BatchListingOperations;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.PartialListing;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hdfs.protocol.HdfsLocatedFileStatus;

/** Entries from Hadoop's statuses. */
final class HadoopListing {
  private HadoopListing() {}

  static Entry stat(FileSystem fileSystem, URI path) throws IOException {
    FileStatus status = fileSystem.getFileStatus(new Path(path));
    return entry(status, List.of(), false);
  }

  static void list(FileSystem fileSystem, URI path, boolean located, Lister.Visitor visitor)
      throws IOException {
    RemoteIterator<? extends FileStatus> statuses =
        located
            ? fileSystem.listLocatedStatus(new Path(path))
            : fileSystem.listStatusIterator(new Path(path));
    while (statuses.hasNext()) {
      FileStatus status = statuses.next();
      // Other file systems make their locations up.
      visitor.visit(
          located && status.isFile() && status instanceof HdfsLocatedFileStatus hdfs
              ? located(hdfs)
              : entry(status, List.of(), false));
    }
  }

  static Set<SourceFile> unchanged(FileSystem fileSystem, List<SourceFile> files)
      throws IOException {
    if (!(fileSystem instanceof BatchListingOperations batched)) {
      return Set.of();
    }
    Map<URI, SourceFile> found = new HashMap<>();
    RemoteIterator<PartialListing<FileStatus>> listings =
        batched.batchedListStatusIterator(
            files.stream().map(file -> new Path(file.path())).toList());
    while (listings.hasNext()) {
      for (FileStatus status : listings.next().get()) {
        found.put(status.getPath().toUri(), entry(status, List.of(), false).file());
      }
    }
    return files.stream()
        .filter(file -> found.containsKey(file.path()) && file.survivesIn(found.get(file.path())))
        .collect(Collectors.toSet());
  }

  private static Entry located(HdfsLocatedFileStatus status) throws IOException {
    boolean open =
        status.getLocatedBlocks() != null && status.getLocatedBlocks().isUnderConstruction();
    List<RangeBatch.Block> blocks = new ArrayList<>();
    for (BlockLocation block : status.getBlockLocations()) {
      if (block.getLength() > 0) {
        List<String> hosts =
            block.isCorrupt()
                ? List.of()
                : Arrays.stream(block.getHosts()).map(String::intern).toList();
        blocks.add(
            new RangeBatch.Block(
                new Range(block.getOffset(), block.getOffset() + block.getLength()), hosts));
      }
    }
    return entry(status, blocks, open);
  }

  /** The NameNode does not know how much of an open file's last block has been written. */
  static long visibleLength(FileSystem fileSystem, SourceFile file) throws IOException {
    try (FSDataInputStream in = fileSystem.open(new Path(file.path()))) {
      return in instanceof HdfsDataInputStream hdfs ? hdfs.getVisibleLength() : file.length();
    }
  }

  private static Entry entry(FileStatus status, List<RangeBatch.Block> blocks, boolean open) {
    Entry.Kind kind =
        status.isDirectory()
            ? Entry.Kind.DIRECTORY
            : status.isFile() ? Entry.Kind.FILE : Entry.Kind.OTHER;
    String etag = status instanceof EtagSource tagged ? tagged.getEtag() : null;
    return new Entry(
        status.getPath().getName(),
        kind,
        new SourceFile(
            status.getPath().toUri(),
            status instanceof HdfsFileStatus hdfs ? hdfs.getFileId() : 0,
            status.getLen(),
            TimeUnit.MILLISECONDS.toNanos(status.getModificationTime()),
            etag == null || etag.isEmpty() ? null : etag,
            open,
            status.isEncrypted(),
            status.isErasureCoded()),
        new Entry.Attributes(
            status.getPermission().toShort(),
            status.getOwner().intern(),
            status.getGroup().intern(),
            status.getAccessTime()),
        blocks);
  }
}
