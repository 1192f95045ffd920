package io.evenkeel.client.export.output;

import io.evenkeel.client.export.manifest.History;
import io.evenkeel.client.export.manifest.Note;
import io.evenkeel.client.export.manifest.Span;
import io.evenkeel.common.files.FileIo;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What an earlier run left of a target, as far as it can be read back from the disk.
 *
 * @param spans disjoint, by their offsets in the part
 */
record Salvaged(@Nullable Path part, NavigableMap<Long, Note.Written> spans) {
  static Salvaged read(Target target, History history, Path state) throws IOException {
    NavigableMap<Long, Note.Written> spans = new TreeMap<>();
    List<Note.Written> notes = history.written(target.identity());
    if (notes.isEmpty()) {
      return new Salvaged(null, spans);
    }
    Path part = state.resolve(notes.get(0).part());
    if (notes.get(0).of().equals(target.identity())
        && Files.isRegularFile(part, LinkOption.NOFOLLOW_LINKS)) {
      long length = target.length();
      try (FileChannel file = FileIo.open(part)) {
        for (Note.Written note : notes) {
          Span span = note.span();
          Map.Entry<Long, Note.Written> before = spans.lowerEntry(span.end());
          if (span.offset() >= 0
              && span.end() > span.offset()
              && span.end() <= length
              && (before == null || before.getValue().span().end() <= span.offset())
              && LocalFiles.crc(file, span.offset(), span.crc().length()).equals(span.crc())) {
            spans.put(span.offset(), note);
          }
        }
      }
    }
    return new Salvaged(part, spans);
  }

  long bytes() {
    return spans.values().stream().mapToLong(note -> note.span().crc().length()).sum();
  }

  /**
   * The spans of the member at an offset, by their places in it. They cover it only if it has
   * passed its check, which otherwise is left for the last span to bring about.
   */
  List<Span> within(long offset, long length) {
    Collection<Note.Written> notes = spans.subMap(offset, offset + length).values();
    boolean unchecked =
        notes.stream().mapToLong(note -> note.span().crc().length()).sum() == length
            && notes.stream().noneMatch(Note.Written::verified);
    return notes.stream()
        .skip(unchecked ? 1 : 0)
        .map(note -> note.span().shifted(-offset))
        .toList();
  }
}
