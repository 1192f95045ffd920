package io.evenkeel.client.export.output;

import io.evenkeel.client.export.Destination;
import io.evenkeel.client.export.Fingerprint;
import io.evenkeel.client.export.Options;
import io.evenkeel.client.export.Tally;
import io.evenkeel.client.export.manifest.Identity;
import io.evenkeel.client.export.manifest.StateDirectory;
import io.evenkeel.client.export.source.Concatenation;
import io.evenkeel.client.export.source.SourceTree;
import io.evenkeel.client.export.transfer.Backlog;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.export.Entry;
import io.evenkeel.common.export.Reasons;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.settings.Settings;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** A tree, a file or a merged file on this machine's file system. */
public final class DiskDestination implements Destination {
  private final Options options;
  private final List<Entry> roots;
  private final Layout layout;
  private final SourceTree sources;
  private final Tally tally;
  private final Actions actions;
  private final Triage triage;
  private final TreePlan tree;
  private final boolean dryRun;

  /**
   * Takes the destination's lock, unless this is a dry run.
   *
   * @param dryRun takes the lines of a dry run, and is null for a real one
   */
  public DiskDestination(
      Options options,
      SourceTree sources,
      Configuration configuration,
      Tally tally,
      @Nullable Consumer<String> dryRun)
      throws IOException {
    this.options = options;
    this.sources = sources;
    this.tally = tally;
    roots = sources.expand(options.sources());
    layout = Layout.of(options, roots);
    long usable =
        Settings.CHECK_SPACE.in(configuration)
            ? Files.getFileStore(LocalFiles.parent(layout.state())).getUsableSpace()
            : Long.MAX_VALUE / 2;
    actions =
        dryRun == null
            ? new Depot(options, layout, lock(layout), tally)
            : new Rehearsal(StateDirectory.peek(layout.state()), tally, dryRun);
    Space space = new Space(layout.destination(), usable);
    triage =
        new Triage(options, layout.state(), actions, space, new Comparison(configuration), tally);
    tree = new TreePlan(options, layout, sources, triage, actions, tally);
    this.dryRun = dryRun != null;
  }

  @Override
  public void plan(Backlog backlog) throws IOException {
    if (!options.merge()) {
      if (!dryRun) {
        tree.checkMaxDeleteAhead();
      }
      tree.run(backlog);
      return;
    }
    List<Entry> members = Concatenation.of(roots, sources, tally);
    Fingerprint version = Fingerprint.NONE;
    for (Entry member : members) {
      version =
          Fingerprint.of(version.toString(), member.file().display(), member.file().version());
    }
    String named =
        options.sources().stream().map(FileSystems::display).collect(Collectors.joining(" "));
    Path path = layout.destination();
    Identity identity = new Identity(layout.relative(path), named, version.toString());
    triage.decide(new Target(path, identity, members, true), false, backlog);
    triage.catchUp();
  }

  @Override
  public void commit() throws IOException {
    if (dryRun) {
      // The plan lists the paths even if they are too many.
      actions.commit(tree.extraneous());
      tree.approveDeletion();
    } else {
      tree.approveDeletion();
      actions.commit(tree.extraneous());
    }
  }

  @Override
  public boolean ordered() {
    return false;
  }

  @Override
  public boolean hasRoom(long fedBytes) {
    return actions.hasRoom();
  }

  @Override
  public void close() throws IOException {
    try (actions) {
      triage.close();
    }
  }

  private static StateDirectory lock(Layout layout) throws IOException {
    String destination = FileSystems.display(layout.destination());
    BadInputException busy =
        new BadInputException(
            "Another export is writing to "
                + destination
                + ". Wait for it to end, or choose another destination.");
    for (Path rival : layout.rivalStates()) {
      if (StateDirectory.isHeld(rival)) {
        throw busy;
      }
    }
    try {
      return StateDirectory.acquire(layout.state()).orElseThrow(() -> busy);
    } catch (FileSystemException e) {
      throw new BadInputException(
          "Cannot write "
              + FileSystems.display(layout.state())
              + ": "
              + Reasons.of(e)
              + ". Choose another destination.",
          e);
    }
  }
}
