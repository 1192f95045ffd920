package io.evenkeel.client.export.source;

import io.evenkeel.client.export.Tally;
import io.evenkeel.common.export.Entry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The files that {@code --merge} and standard output join, as {@code hadoop fs -getmerge} does. */
public final class Concatenation {
  private Concatenation() {}

  /** The roots in the order given, and each directory's own files in the order of their names. */
  public static List<Entry> of(List<Entry> roots, SourceTree sources, Tally tally)
      throws IOException {
    List<Entry> files = new ArrayList<>();
    for (Entry root : roots) {
      if (!root.directory()) {
        sources.locate(root, files::add);
        continue;
      }
      List<Entry> entries = new ArrayList<>();
      sources.list(root, entries::add);
      entries.stream()
          .filter(entry -> !entry.directory())
          .sorted(Comparator.comparing(Entry::name))
          .forEach(files::add);
      long directories = entries.stream().filter(Entry::directory).count();
      if (directories > 0) {
        tally.warn(
            "The directories in "
                + root.file().display()
                + " are left out, as by -getmerge. To take their files, add a source that ends in"
                + " /*/.");
      }
    }
    return files;
  }
}
