package io.evenkeel.transfer.export.fetch;

import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.lease.RangeBatch;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The client's side of a {@link RangeBatch}: it maps the batch's offsets to ranges of files. */
final class FileBatch {
  private static final int MAX_SMALL_FILE_HOSTS = 3;

  /** A range of one file. */
  record Item(FileTransfer file, Range range) {}

  private final List<Item> items;
  private final List<RangeBatch.Block> blocks;
  private final long maxLeaseBytes;
  private final boolean divisible;

  private FileBatch(
      List<Item> items, List<RangeBatch.Block> blocks, long maxLeaseBytes, boolean divisible) {
    this.items = List.copyOf(items);
    this.blocks = List.copyOf(blocks);
    this.maxLeaseBytes = maxLeaseBytes;
    this.divisible = divisible;
  }

  /** Consecutive blocks of one file. Their offsets in the batch are those in the file. */
  static FileBatch ofBlocks(FileTransfer file, List<RangeBatch.Block> blocks, long maxLeaseBytes) {
    Range range =
        new Range(blocks.get(0).range().from(), blocks.get(blocks.size() - 1).range().to());
    return new FileBatch(List.of(new Item(file, range)), blocks, maxLeaseBytes, true);
  }

  /** Whole files, concatenated into one block that is leased as a whole. */
  static FileBatch ofSmallFiles(List<FileTransfer> files) {
    List<Item> items =
        files.stream().map(file -> new Item(file, new Range(0, file.entry().length()))).toList();
    var block =
        new RangeBatch.Block(new Range(0, length(items)), topHosts(files, MAX_SMALL_FILE_HOSTS));
    return new FileBatch(items, List.of(block), length(items), false);
  }

  /** The hosts that store the most bytes of the files, in descending order. */
  static List<String> topHosts(Collection<FileTransfer> files, int limit) {
    Map<String, Long> bytes = new TreeMap<>();
    for (FileTransfer file : files) {
      for (RangeBatch.Block block : file.entry().blocks()) {
        block.hosts().forEach(host -> bytes.merge(host, block.range().length(), Long::sum));
      }
    }
    return bytes.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(limit)
        .map(Map.Entry::getKey)
        .toList();
  }

  static long length(List<Item> items) {
    return items.stream().mapToLong(item -> item.range().length()).sum();
  }

  long length() {
    return length(items);
  }

  /** What to submit to the master for the bytes that are still missing. */
  RangeBatch toRangeBatch(long id) {
    boolean decoded = items.stream().anyMatch(item -> item.file().entry().file().decoded());
    String name =
        FileSystems.name(items.get(0).file().entry().path())
            + (items.size() == 1 ? "" : " and " + Quantities.count(items.size() - 1, "more file"));
    return new RangeBatch(
        id,
        name,
        items.size(),
        decoded,
        maxLeaseBytes,
        divisible,
        divisible ? missingBlocks() : blocks);
  }

  /** The missing bytes within a range of the batch, as ranges of its files. */
  List<Item> missing(Range range) {
    List<Item> missing = new ArrayList<>();
    long start = items.get(0).range().from();
    for (Item item : items) {
      long from = Math.max(range.from(), start);
      long to = Math.min(range.to(), start + item.range().length());
      long shift = item.range().from() - start;
      if (from < to) {
        for (Range gap : item.file().missing(new Range(from + shift, to + shift))) {
          missing.add(new Item(item.file(), gap));
        }
      }
      start += item.range().length();
    }
    return missing;
  }

  boolean isDone() {
    return items.stream().noneMatch(item -> item.file().needs(item.range()));
  }

  /** The memory that it takes on the client and the master, in files or blocks. */
  int weight() {
    return Math.max(items.size(), blocks.size());
  }

  private List<RangeBatch.Block> missingBlocks() {
    List<RangeBatch.Block> missing = new ArrayList<>();
    for (RangeBatch.Block block : blocks) {
      missing(block.range())
          .forEach(item -> missing.add(new RangeBatch.Block(item.range(), block.hosts())));
    }
    return missing;
  }
}
