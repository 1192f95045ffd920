package io.evenkeel.client.api;

import io.evenkeel.client.job.ClientContext;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Internal;
import io.evenkeel.transfer.export.ExportOptions;
import io.evenkeel.transfer.export.SourceFilter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * A copy of files, trees or globs to this machine, for {@link EvenkeelClient#export}. Each method
 * sets the option of {@code evenkeel export} that has the same name.
 */
public final class ExportSpec {
  private final List<String> sources;
  private final String destination;
  private final List<String> excluded = new ArrayList<>();
  private boolean skipHidden;
  private boolean update;
  private boolean overwrite;
  private boolean delete;
  private OptionalLong maxDelete = OptionalLong.empty();
  private boolean merge;
  private boolean preserve;
  private boolean shared;

  /** Copies {@code sources} to a local {@code destination}, as {@code hdfs dfs -get} would. */
  public ExportSpec(List<String> sources, String destination) {
    this.sources = List.copyOf(sources);
    this.destination = destination;
  }

  /** Leaves out the paths that end in a match, such as {@code *.tmp}. Call it for each pattern. */
  public ExportSpec exclude(String pattern) {
    excluded.add(pattern);
    return this;
  }

  /** Leaves out names that begin with an underscore or a dot. */
  public ExportSpec skipHidden(boolean skipHidden) {
    this.skipHidden = skipHidden;
    return this;
  }

  /** Replaces the files at the destination that differ, and keeps the others. */
  public ExportSpec update(boolean update) {
    this.update = update;
    return this;
  }

  /** Replaces the files at the destination, whether they differ or not. */
  public ExportSpec overwrite(boolean overwrite) {
    this.overwrite = overwrite;
    return this;
  }

  /** At the end, deletes what the copied directories hold and their sources do not. */
  public ExportSpec delete(boolean delete) {
    this.delete = delete;
    return this;
  }

  /** Refuses, before any change, to delete more files and directories than this. */
  public ExportSpec maxDelete(long paths) {
    this.maxDelete = OptionalLong.of(paths);
    return this;
  }

  /** Joins the files into one, as {@code hadoop fs -getmerge} does. */
  public ExportSpec merge(boolean merge) {
    this.merge = merge;
    return this;
  }

  /** Keeps times and modes, and owners where that is allowed. */
  public ExportSpec preserve(boolean preserve) {
    this.preserve = preserve;
    return this;
  }

  /** Lets the workers write to the destination, which every node must mount. */
  public ExportSpec shared(boolean shared) {
    this.shared = shared;
    return this;
  }

  /** For the command line. Checks the options. */
  @Internal
  public ExportOptions toOptions(ClientContext context) throws IOException {
    check();
    return new ExportOptions(
        context.resolve(sources),
        destination,
        update
            ? ExportOptions.Existing.UPDATE
            : overwrite ? ExportOptions.Existing.OVERWRITE : ExportOptions.Existing.REFUSE,
        new SourceFilter(excluded, skipHidden),
        merge,
        delete,
        maxDelete,
        preserve,
        shared);
  }

  private void check() {
    if (sources.isEmpty()) {
      throw new BadInputException("The export has no source. Name at least one.");
    }
    boolean stream = destination.equals("-");
    refuse(update && overwrite, "--update", "--overwrite");
    refuse(merge && delete, "--merge", "--delete");
    refuse(merge && preserve, "--merge", "--preserve");
    refuse(stream && update, "--update", "- as DEST");
    refuse(stream && delete, "--delete", "- as DEST");
    refuse(stream && preserve, "--preserve", "- as DEST");
    refuse(stream && shared, "--shared", "- as DEST");
    if (delete && !update && !overwrite) {
      throw new BadInputException("--delete needs --update or --overwrite. Add one of them.");
    }
    if (maxDelete.orElse(0) < 0) {
      throw new BadInputException("--max-delete cannot be negative.");
    }
    if (maxDelete.isPresent() && !delete) {
      throw new BadInputException("--max-delete needs --delete. Add it, or leave both out.");
    }
  }

  private static void refuse(boolean both, String one, String other) {
    if (both) {
      throw new BadInputException(one + " cannot go with " + other + ". Leave one out.");
    }
  }
}
