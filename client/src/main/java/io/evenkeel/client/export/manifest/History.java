package io.evenkeel.client.export.manifest;

import io.evenkeel.client.export.Fingerprint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What earlier runs of an export noted in its manifest. It does not change once read. */
public final class History {
  private final Map<Fingerprint, Copy> finished = new HashMap<>();
  private final Map<Fingerprint, List<Note.Written>> unfinished = new HashMap<>();

  private record Copy(Fingerprint version, Fingerprint stamp) {}

  History() {}

  void add(Note note) {
    if (note instanceof Note.Finished file) {
      unfinished.remove(file.of().key());
      finished.put(
          file.of().key(),
          new Copy(Fingerprint.of(file.of().version()), Fingerprint.of(file.stamp())));
    } else if (note instanceof Note.Written bytes) {
      List<Note.Written> notes =
          unfinished.computeIfAbsent(bytes.of().key(), key -> new ArrayList<>());
      // A part holds one version, so the notes of an earlier part are of no more use.
      if (!notes.isEmpty() && !notes.get(0).part().equals(bytes.part())) {
        notes.clear();
      }
      notes.add(bytes);
    }
  }

  /** Whether the file with this stamp is this export's copy of some version of the source. */
  public boolean made(Identity identity, String stamp) {
    Copy copy = finished.get(identity.key());
    return copy != null && copy.stamp().equals(Fingerprint.of(stamp));
  }

  /** Whether the last finished copy was of this very version. */
  public boolean finishedVersion(Identity identity) {
    Copy copy = finished.get(identity.key());
    return copy != null && copy.version().equals(Fingerprint.of(identity.version()));
  }

  /** The notes on an unfinished copy, which may be of another version. All name one part. */
  public List<Note.Written> written(Identity identity) {
    return unfinished.isEmpty() ? List.of() : unfinished.getOrDefault(identity.key(), List.of());
  }

  Set<String> parts() {
    return unfinished.values().stream()
        .map(notes -> notes.get(0).part())
        .collect(Collectors.toSet());
  }
}
