package io.evenkeel.formats.commit;

import java.io.IOException;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.util.Map;
import java.util.Optional;

/** Makes an output of the parts in a working directory. Each call is safe to repeat. */
sealed interface Committer permits OutputCommitter, MultipartCommitter {
  /** Marks a directory of files as whole. */
  String SUCCESS = "_SUCCESS";

  /** After the working directory's name, this names an output that could not take its own. */
  String KEPT = ".result";

  /**
   * Publishes a file, unless that has been done.
   *
   * @throws FileAlreadyExistsException if that would replace a file unasked
   */
  void commit(OutputFile file, OutputCommitter.Precondition precondition) throws IOException;

  /** Likewise a directory of files with these names, and {@link #SUCCESS}. */
  void commit(Map<String, OutputFile> files, OutputCommitter.Precondition precondition)
      throws IOException;

  /** Whether only some of a directory's files may be in place, even after the clean-up. */
  default boolean isPartlyPublished() throws IOException {
    return false;
  }

  /** Where the earlier output waits while a directory takes its place. */
  URI replacedOutput();

  /**
   * Removes the working directory, and whatever else a commit has left.
   *
   * @return where the output is kept, if it was whole and could not take its name
   */
  Optional<URI> cleanUp() throws IOException;
}
