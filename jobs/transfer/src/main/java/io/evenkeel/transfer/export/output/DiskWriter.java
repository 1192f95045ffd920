package io.evenkeel.transfer.export.output;

import io.evenkeel.common.JobFailedException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.transfer.export.fetch.BatchQueue;
import io.evenkeel.transfer.export.fetch.ExportCounters;
import io.evenkeel.transfer.source.ErrorText;
import io.evenkeel.transfer.source.SourceEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Changes a local destination, while it holds the lock of the export's state directory. */
public final class DiskWriter implements DestinationWriter {
  private final Path destination;
  private final ResumeDirectory state;

  private final AttributePreserver preserver;
  private final BatchQueue queue;
  private final ExportCounters counters;
  private final PartialFileCommitter committer;
  private final Queue<PartialFile> deferred = new ConcurrentLinkedQueue<>();

  public DiskWriter(
      Path destination,
      ResumeDirectory state,
      boolean preserve,
      BatchQueue queue,
      ExportCounters counters) {
    this.destination = destination;
    this.state = state;

    this.preserver = new AttributePreserver(preserve, counters);
    this.queue = queue;
    this.counters = counters;
    this.committer = new PartialFileCommitter(state.manifest());
  }

  @Override
  public void directory(SourceEntry source, Path path) throws IOException {
    if (!LocalFiles.isDirectory(path)) {
      Files.deleteIfExists(path);
      if (path.equals(destination)) {
        OriginAttribute.create(path, source, state.newPart());
      } else {
        Files.createDirectory(path);
      }
      committer.entryChanged(path);
    }
    preserver.addDirectory(source, path);
  }

  @Override
  public void keep(TargetFile target) throws IOException {
    preserver.apply(target, target.path());
  }

  @Override
  public void send(TargetFile target, ResumedRanges resumed, boolean replace) throws IOException {
    PartialFile part = new PartialFile(target, replace, state, committer, preserver);
    if (target.deferred()) {
      deferred.add(part);
    }
    part.start(resumed, queue, counters);
  }

  @Override
  public void removeMarker(Path marker) throws IOException {
    Files.deleteIfExists(marker);
    LocalFiles.force(LocalFiles.parent(marker));
  }

  @Override
  public boolean hasRoom() {
    return committer.hasRoom();
  }

  @Override
  public void commit(List<Path> deletions) throws IOException {
    for (Path path : deletions) {
      try {
        Files.deleteIfExists(path);
      } catch (IOException e) {
        throw new JobFailedException(
            "Cannot delete " + FileSystems.display(path) + ": " + ErrorText.of(e) + ".", e);
      }
      committer.entryChanged(path);
      counters.add(ExportCounters.Counter.DELETED, 1);
    }
    committer.forceDirectories();
    renameDeferred();
    committer.forceDirectories();
    state.remove();
    preserver.applyToDirectories();
  }

  @Override
  public void close() throws IOException {
    try (state) {
      committer.close();
    }
  }

  /**
   * Data files go first, then markers from the deepest up: a marker says that all beneath it is
   * whole.
   */
  private void renameDeferred() {
    NavigableMap<Integer, List<PartialFile>> byDepth = new TreeMap<>();
    for (PartialFile part : deferred) {
      TargetFile target = part.target();
      int depth = target.isSuccessMarker() ? target.path().getNameCount() : Integer.MAX_VALUE;
      byDepth.computeIfAbsent(depth, key -> new ArrayList<>()).add(part);
    }
    for (List<PartialFile> level : byDepth.descendingMap().values()) {
      level.stream().map(PartialFile::renameDeferred).toList().forEach(CompletableFuture::join);
    }
  }
}
