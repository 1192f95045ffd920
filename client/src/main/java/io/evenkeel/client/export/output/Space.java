package io.evenkeel.client.export.output;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.text.Figures;
import java.nio.file.Path;

/** Holds what an export will write against the room that there was when it began. */
final class Space {
  private final Path destination;
  private final long usable;
  private long claimed;

  Space(Path destination, long usable) {
    this.destination = destination;
    this.usable = usable;
  }

  /** A file that replaces another frees that one's room, but only once it is whole. */
  synchronized void claim(long bytes, long freedAfterwards) {
    if (bytes > usable - claimed) {
      throw new BadInputException(
          "There is too little space for "
              + FileSystems.display(destination)
              + ": the export needs at least "
              + Figures.bytes(claimed + bytes)
              + ", and "
              + Figures.bytes(usable)
              + " is free. Make room, or choose another destination.");
    }
    claimed += bytes - freedAfterwards;
  }
}
