package io.evenkeel.client.export.transfer;

import io.evenkeel.common.export.Entry;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.lease.RangeBatch;
import io.evenkeel.common.text.Figures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The files behind one parcel, laid end to end. */
final class Shipment {
  private static final int BATCH_HOSTS = 3;

  /** A range of one file. */
  record Item(Delivery delivery, Range range) {}

  private final List<Item> items;
  private final List<RangeBatch.Block> blocks;
  private final boolean batch;

  /** A place in the parcel, less the place in the first file. */
  private final long origin;

  private Shipment(List<Item> items, List<RangeBatch.Block> blocks, boolean batch) {
    this.items = List.copyOf(items);
    this.blocks = List.copyOf(blocks);
    this.batch = batch;
    this.origin = items.get(0).range().from();
  }

  /** Consecutive blocks of one file, which keep their offsets in the parcel. */
  static Shipment ofBlocks(Delivery file, List<RangeBatch.Block> blocks) {
    Range range =
        new Range(blocks.get(0).range().from(), blocks.get(blocks.size() - 1).range().to());
    return new Shipment(List.of(new Item(file, range)), blocks, false);
  }

  static Shipment ofFiles(List<Delivery> files) {
    Map<String, Long> bytes = new TreeMap<>();
    files.forEach(file -> countByHost(file.entry(), bytes));
    List<Item> items =
        files.stream().map(file -> new Item(file, new Range(0, file.entry().length()))).toList();
    Range all = new Range(0, items.stream().mapToLong(item -> item.range().length()).sum());
    return new Shipment(
        items, List.of(new RangeBatch.Block(all, largestFirst(bytes, BATCH_HOSTS))), true);
  }

  static void countByHost(Entry file, Map<String, Long> bytes) {
    for (RangeBatch.Block block : file.blocks()) {
      block.hosts().forEach(host -> bytes.merge(host, block.range().length(), Long::sum));
    }
  }

  static List<String> largestFirst(Map<String, Long> bytesByHost, int most) {
    return bytesByHost.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(most)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Asks for what is still wanted. */
  RangeBatch parcel(long id, long largestLease) {
    boolean decoded =
        items.stream()
            .map(item -> item.delivery().entry().file())
            .anyMatch(file -> file.striped() || file.encrypted());
    String name = FileSystems.name(items.get(0).delivery().entry().path());
    if (batch) {
      String others =
          items.size() == 1 ? "" : " and " + Figures.count(items.size() - 1, "more file");
      return new RangeBatch(id, name + others, items.size(), decoded, length(), false, blocks);
    }
    List<RangeBatch.Block> lacking = new ArrayList<>();
    for (RangeBatch.Block block : blocks) {
      wanted(block.range())
          .forEach(gap -> lacking.add(new RangeBatch.Block(gap.range(), block.hosts())));
    }
    return new RangeBatch(id, name, 1, decoded, largestLease, true, lacking);
  }

  /** What is still wanted of a range of the parcel, as ranges of its files. */
  List<Item> wanted(Range range) {
    List<Item> wanted = new ArrayList<>();
    long start = origin;
    for (Item item : items) {
      long from = Math.max(range.from(), start);
      long to = Math.min(range.to(), start + item.range().length());
      long shift = item.range().from() - start;
      if (from < to) {
        for (Range gap : item.delivery().gaps(new Range(from + shift, to + shift))) {
          wanted.add(new Item(item.delivery(), gap));
        }
      }
      start += item.range().length();
    }
    return wanted;
  }

  boolean isDone() {
    return items.stream().allMatch(item -> item.delivery().gaps(item.range()).isEmpty());
  }

  long length() {
    return items.stream().mapToLong(item -> item.range().length()).sum();
  }

  /** The room that it takes in the client's and the master's memory, in files or blocks. */
  int weight() {
    return Math.max(items.size(), blocks.size());
  }
}
