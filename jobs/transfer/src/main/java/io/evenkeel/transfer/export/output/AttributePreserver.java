package io.evenkeel.transfer.export.output;

import io.evenkeel.transfer.export.fetch.ExportCounters;
import io.evenkeel.transfer.source.SourceEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** With {@code --preserve}, gives copies their sources' times and modes, and owners if allowed. */
final class AttributePreserver {
  private final boolean enabled;
  private final ExportCounters counters;

  /** Children come first, because writing in a directory changes its time. */
  private final Deque<Map.Entry<SourceEntry, Path>> directories = new ArrayDeque<>();

  /** Pairs of owner and group that could not be given, so that each is tried and reported once. */
  private final Set<String> refused = ConcurrentHashMap.newKeySet();

  AttributePreserver(boolean enabled, ExportCounters counters) {
    this.enabled = enabled;
    this.counters = counters;
  }

  void apply(TargetFile target, Path copy) throws IOException {
    if (enabled) {
      apply(target.sources().get(0), copy);
    }
  }

  /** Keeps a directory writable until {@link #applyToDirectories}. */
  void addDirectory(SourceEntry source, Path copy) throws IOException {
    if (!enabled) {
      return;
    }
    if (!Files.isWritable(copy)) {
      Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(copy);
      permissions.add(PosixFilePermission.OWNER_WRITE);
      Files.setPosixFilePermissions(copy, permissions);
    }
    directories.push(Map.entry(source, copy));
  }

  void applyToDirectories() throws IOException {
    for (Map.Entry<SourceEntry, Path> directory : directories) {
      apply(directory.getKey(), directory.getValue());
    }
  }

  private void apply(SourceEntry source, Path copy) throws IOException {
    SourceEntry.Attributes attributes = source.attributes();
    PosixFileAttributeView view = Files.getFileAttributeView(copy, PosixFileAttributeView.class);
    view.setTimes(
        FileTime.from(source.modified()),
        // Directories in HDFS have no time of access.
        attributes.accessedMillis() == 0 ? null : FileTime.fromMillis(attributes.accessedMillis()),
        null);
    String ownership = attributes.owner() + ":" + attributes.group();
    if (!refused.contains(ownership)) {
      setOwnership(
          view, attributes, copy.getFileSystem().getUserPrincipalLookupService(), ownership);
    }
    Files.setAttribute(copy, "unix:mode", attributes.mode() & 01777);
  }

  private void setOwnership(
      PosixFileAttributeView view,
      SourceEntry.Attributes attributes,
      UserPrincipalLookupService names,
      String ownership) {
    List<String> lost = new ArrayList<>();
    try {
      view.setOwner(names.lookupPrincipalByName(attributes.owner()));
    } catch (IOException e) {
      lost.add("owner " + attributes.owner());
    }
    try {
      view.setGroup(names.lookupPrincipalByGroupName(attributes.group()));
    } catch (IOException e) {
      lost.add("group " + attributes.group());
    }
    if (!lost.isEmpty() && refused.add(ownership)) {
      counters.warn("Copies cannot be given the " + String.join(" or the ", lost) + " here.");
    }
  }
}
