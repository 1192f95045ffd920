package io.evenkeel.client.export.output;

import io.evenkeel.client.export.Options;
import io.evenkeel.client.export.Tally;
import io.evenkeel.client.export.transfer.Backlog;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Threads;
import io.evenkeel.common.export.Reasons;
import io.evenkeel.common.files.FileSystems;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Decides for each target whether it is sent, continued, kept or refused. */
final class Triage implements Closeable {
  private static final int COMPARING_THREADS = 8;
  private static final int MOST_COMPARISONS = 64;

  private final Options options;
  private final Path state;
  private final Actions actions;
  private final Space space;
  private final Comparison comparison;
  private final Tally tally;
  private final Markers markers;
  private final ExecutorService comparing = Threads.pool("compare", COMPARING_THREADS);
  private final Deque<Future<?>> comparisons = new ArrayDeque<>();

  Triage(
      Options options,
      Path state,
      Actions actions,
      Space space,
      Comparison comparison,
      Tally tally) {
    this.options = options;
    this.state = state;
    this.actions = actions;
    this.space = space;
    this.comparison = comparison;
    this.tally = tally;
    this.markers = new Markers(actions);
  }

  Markers markers() {
    return markers;
  }

  /** Refuses a target whose place is taken by something that may not be replaced. */
  void check(Target target) throws IOException {
    if (options.existing() == Options.Existing.REFUSE
        && Files.exists(target.path(), LinkOption.NOFOLLOW_LINKS)
        && !isOurs(target)) {
      throw taken(target.path());
    }
  }

  /** Refuses a directory whose place is taken by something that may not be replaced. */
  void checkDirectory(Path path) {
    if (options.existing() == Options.Existing.REFUSE
        && Files.exists(path, LinkOption.NOFOLLOW_LINKS)
        && !LocalFiles.isDirectory(path)) {
      throw taken(path);
    }
  }

  /**
   * {@code vacant} says that the target's directory is new, so that nothing can be in its place.
   */
  void decide(Target target, boolean vacant, Backlog backlog) throws IOException {
    Optional<BasicFileAttributes> found;
    try {
      found =
          vacant || markers.wasWithdrawn(target.path())
              ? Optional.empty()
              : LocalFiles.find(target.path());
    } catch (IOException e) {
      tally.failed(target.identity().source(), target.display() + ": " + Reasons.of(e));
      return;
    }
    if (found.isEmpty()) {
      send(target, found, backlog);
      return;
    }
    check(target);
    if (found.get().isDirectory()
        && !options.delete()
        && !LocalFiles.entries(target.path()).isEmpty()) {
      tally.failed(
          target.identity().source(),
          target.display() + " is a directory, which only --delete will remove");
    } else if (isOurs(target) && actions.history().finishedVersion(target.identity())) {
      keep(target);
    } else if (options.existing() == Options.Existing.UPDATE && found.get().isRegularFile()) {
      awaitComparisons(MOST_COMPARISONS);
      comparisons.add(comparing.submit(() -> compare(target, found, backlog)));
    } else {
      send(target, found, backlog);
    }
  }

  /** Returns when every target so far has been decided. */
  void catchUp() throws IOException {
    awaitComparisons(0);
  }

  @Override
  public void close() throws IOException {
    comparing.shutdownNow();
    comparison.close();
  }

  private @Nullable Void compare(
      Target target, Optional<BasicFileAttributes> found, Backlog backlog) throws IOException {
    if (comparison.isCopy(target)) {
      keep(target);
    } else if (!Thread.currentThread().isInterrupted()) {
      send(target, found, backlog);
    }
    return null;
  }

  private void keep(Target target) throws IOException {
    actions.keep(target);
    tally.add(Tally.Figure.SKIPPED, target.members().size());
  }

  private void send(Target target, Optional<BasicFileAttributes> found, Backlog backlog)
      throws IOException {
    Salvaged salvaged = Salvaged.read(target, actions.history(), state);
    // A part that is of no use is deleted, and so makes room.
    Path part = salvaged.part();
    long occupied =
        part != null && salvaged.bytes() == 0
            ? LocalFiles.find(part).map(BasicFileAttributes::size).orElse(0L)
            : salvaged.bytes();
    space.claim(target.length() - occupied, found.map(BasicFileAttributes::size).orElse(0L));
    markers.withdrawAbove(target.path());
    actions.send(target, salvaged, found.isPresent(), backlog);
  }

  private boolean isOurs(Target target) throws IOException {
    return actions.history().made(target.identity(), LocalFiles.stamp(target.path()));
  }

  private void awaitComparisons(int mostLeft) throws IOException {
    try {
      while (comparisons.size() > mostLeft) {
        comparisons.remove().get();
      }
    } catch (ExecutionException e) {
      throw new CompletionException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while comparing");
    }
  }

  private static BadInputException taken(Path path) {
    return new BadInputException(
        FileSystems.display(path)
            + " already exists. Add --update to replace what differs, or --overwrite to replace"
            + " everything.");
  }
}
