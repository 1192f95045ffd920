package io.evenkeel.formats.io;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.RangeReader;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads across a file's parts, and keeps the latest few open. */
final class PartedReader implements RangeReader {
  private static final int MAX_OPEN = 128;

  private final FileSystems fileSystems;
  private final PartedFile file;
  private final long[] starts;
  private final Map<Integer, RangeReader> open = new LinkedHashMap<>(16, 0.75f, true);

  PartedReader(FileSystems fileSystems, PartedFile file) {
    this.fileSystems = fileSystems;
    this.file = file;
    this.starts = new long[file.pieces().size() + 1];
    for (int i = 0; i < file.pieces().size(); i++) {
      starts[i + 1] = starts[i] + file.pieces().get(i).length();
    }
  }

  @Override
  public void read(long position, ByteBuffer into) throws IOException {
    long next = position;
    while (into.hasRemaining()) {
      int found = Arrays.binarySearch(starts, next);
      int piece = found < 0 ? -found - 2 : found;
      if (piece == file.pieces().size()) {
        throw new EOFException("The parts in " + file.path() + " end before byte " + next);
      }
      int count = (int) Math.min(into.remaining(), starts[piece + 1] - next);
      reader(piece).read(next - starts[piece], into.slice(into.position(), count));
      into.position(into.position() + count);
      next += count;
    }
  }

  @Override
  public void close() throws IOException {
    while (!open.isEmpty()) {
      closeOldest();
    }
  }

  private RangeReader reader(int piece) throws IOException {
    RangeReader reader = open.get(piece);
    if (reader == null) {
      if (open.size() == MAX_OPEN) {
        closeOldest();
      }
      String name = file.pieces().get(piece).name();
      reader = RangeReader.open(fileSystems, FileSystems.child(file.path(), name));
      open.put(piece, reader);
    }
    return reader;
  }

  private void closeOldest() throws IOException {
    Iterator<RangeReader> readers = open.values().iterator();
    RangeReader oldest = readers.next();
    readers.remove();
    oldest.close();
  }
}
