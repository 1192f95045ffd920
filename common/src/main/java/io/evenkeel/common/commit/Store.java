package io.evenkeel.common.commit;

import io.evenkeel.common.files.FileSystems;
import java.io.IOException;
import java.net.URI;
import java.util.List;

/** What a commit needs from a file system. */
interface Store {
  /** The length of a file, or -1 if there is none. */
  long length(URI file) throws IOException;

  /**
   * Makes a directory and its parents, unless it exists.
   *
   * @throws BadInputException if it is known to lack room for this many bytes
   */
  void makeDirectory(URI directory, long bytes) throws IOException;

  void write(URI file, byte[] bytes) throws IOException;

  /**
   * Lengthens the first part by the others, in order, and may use them up. It continues from
   * wherever an earlier call was cut short.
   */
  void join(List<Part> parts) throws IOException;

  /**
   * Renames a file to the output in one step.
   *
   * @throws BadInputException if that would replace a file unasked
   */
  void publish(URI file, Output output) throws IOException;

  /** Removes a directory of files, if it exists. */
  void remove(URI directory) throws IOException;

  /** Fails unless the part is there and as long as it should be. */
  default void verify(Part part) throws IOException {
    long length = length(part.path());
    if (length != part.length()) {
      throw new IOException(
          "The result's part %s should have %s bytes, but %s"
              .formatted(
                  FileSystems.display(part.path()),
                  part.length(),
                  length < 0 ? "is missing" : "has " + length));
    }
  }
}
