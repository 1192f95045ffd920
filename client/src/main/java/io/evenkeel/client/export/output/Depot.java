package io.evenkeel.client.export.output;

import io.evenkeel.client.export.Options;
import io.evenkeel.client.export.Tally;
import io.evenkeel.client.export.manifest.History;
import io.evenkeel.client.export.manifest.StateDirectory;
import io.evenkeel.client.export.transfer.Backlog;
import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.export.Entry;
import io.evenkeel.common.export.Reasons;
import io.evenkeel.common.files.FileSystems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/** The actions of a real export on a local destination, whose lock it holds. */
final class Depot implements Actions, Draft.Publisher {
  private final Options options;
  private final Layout layout;
  private final StateDirectory state;
  private final Tally tally;
  private final Committer committer;
  private final Preserver preserver;
  private final Queue<Draft> held = new ConcurrentLinkedQueue<>();

  /** Directories whose entries have changed, and are not yet forced. */
  private final Set<Path> touched = ConcurrentHashMap.newKeySet();

  /** Each before the one that holds it, because to write in a directory changes its time. */
  private final Deque<Layout.Root> directoriesToPreserve = new ArrayDeque<>();

  Depot(Options options, Layout layout, StateDirectory state, Tally tally) throws IOException {
    this.options = options;
    this.layout = layout;
    this.state = state;
    this.tally = tally;
    this.committer = new Committer(state.manifest());
    this.preserver = new Preserver(tally);
    if (options.shared()) {
      state.admitWorkers();
    }
  }

  @Override
  public History history() {
    return state.manifest().history();
  }

  @Override
  public void directory(Entry source, Path path) throws IOException {
    if (!LocalFiles.isDirectory(path)) {
      Files.deleteIfExists(path);
      if (path.equals(layout.destination())) {
        Origin.create(path, source, state.newPart());
      } else {
        Files.createDirectory(path);
      }
      touched.add(LocalFiles.parent(path));
    } else if (options.preserve() && !Files.isWritable(path)) {
      Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(path);
      permissions.add(PosixFilePermission.OWNER_WRITE);
      Files.setPosixFilePermissions(path, permissions);
    }
    if (options.preserve()) {
      directoriesToPreserve.push(new Layout.Root(source, path));
    }
  }

  @Override
  public void keep(Target target) throws IOException {
    dress(target, target.path());
  }

  @Override
  public void send(Target target, Salvaged salvaged, boolean replaces, Backlog backlog)
      throws IOException {
    Path earlier = salvaged.part();
    if (earlier != null && salvaged.spans().isEmpty()) {
      Files.deleteIfExists(earlier);
      earlier = null;
    }
    Draft draft =
        new Draft(target, new Part(state, earlier, options.shared()), replaces, committer, this);
    if (target.held()) {
      held.add(draft);
    }
    draft.begin(salvaged, backlog, tally);
  }

  @Override
  public void withdraw(Path marker) throws IOException {
    Files.deleteIfExists(marker);
    LocalFiles.force(LocalFiles.parent(marker));
  }

  @Override
  public boolean hasRoom() {
    return committer.hasRoom();
  }

  @Override
  public void dress(Target target, Path file) throws IOException {
    if (options.preserve()) {
      preserver.apply(target.members().get(0), file);
    }
  }

  @Override
  public void rename(Path file, Target target, boolean replaces) throws IOException {
    if (!replaces) {
      Files.move(file, target.path());
    } else {
      if (LocalFiles.isDirectory(target.path())) {
        Files.delete(target.path());
      }
      Files.move(file, target.path(), StandardCopyOption.ATOMIC_MOVE);
    }
    touched.add(LocalFiles.parent(target.path()));
  }

  @Override
  public void commit(List<Path> extraneous) throws IOException {
    for (Path path : extraneous) {
      try {
        Files.deleteIfExists(path);
      } catch (IOException e) {
        throw new JobFailedException(
            "Cannot delete " + FileSystems.display(path) + ": " + Reasons.of(e) + ".", e);
      }
      touched.remove(path);
      touched.add(LocalFiles.parent(path));
      tally.add(Tally.Figure.DELETED, 1);
    }
    forceNames();
    releaseHeld();
    forceNames();
    state.remove();
    for (Layout.Root directory : directoriesToPreserve) {
      preserver.apply(directory.source(), directory.path());
    }
  }

  @Override
  public void close() throws IOException {
    try (state) {
      committer.close();
    }
  }

  /**
   * Data files first and then the deepest markers, so that a marker also speaks for the markers
   * beneath it.
   */
  private void releaseHeld() {
    NavigableMap<Integer, List<Draft>> byDepth =
        held.stream()
            .collect(Collectors.groupingBy(Draft::depth, TreeMap::new, Collectors.toList()));
    for (List<Draft> level : byDepth.descendingMap().values()) {
      level.stream().map(Draft::release).toList().forEach(CompletableFuture::join);
    }
  }

  private void forceNames() {
    committer.forceAll(touched);
    touched.clear();
  }
}
