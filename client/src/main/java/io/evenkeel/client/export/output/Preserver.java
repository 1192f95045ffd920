package io.evenkeel.client.export.output;

import io.evenkeel.client.export.Tally;
import io.evenkeel.common.export.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Gives copies their sources' times and modes, and their owners where the user may. */
final class Preserver {
  private final Tally tally;

  /** Pairs of owner and group that could not be given, so that each is tried and reported once. */
  private final Set<String> refused = ConcurrentHashMap.newKeySet();

  Preserver(Tally tally) {
    this.tally = tally;
  }

  void apply(Entry source, Path copy) throws IOException {
    Entry.Attributes attributes = source.attributes();
    PosixFileAttributeView view = Files.getFileAttributeView(copy, PosixFileAttributeView.class);
    view.setTimes(
        FileTime.from(source.file().modifiedNanos(), TimeUnit.NANOSECONDS),
        // Directories in HDFS have no time of access.
        attributes.accessedMillis() == 0 ? null : FileTime.fromMillis(attributes.accessedMillis()),
        null);
    String ownership = attributes.owner() + ":" + attributes.group();
    if (!refused.contains(ownership)) {
      own(view, attributes, copy.getFileSystem().getUserPrincipalLookupService(), ownership);
    }
    Files.setAttribute(copy, "unix:mode", attributes.mode() & 01777);
  }

  private void own(
      PosixFileAttributeView view,
      Entry.Attributes attributes,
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
      tally.warn("Copies cannot be given the " + String.join(" or the ", lost) + " here.");
    }
  }
}
