package io.evenkeel.transfer.ftp;

import io.evenkeel.transfer.download.ResponseStream;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** What an FTP listener serves. Every method may block, and what it throws becomes the reply. */
public interface FtpFileSystem {
  /** A file or a directory. */
  record Item(String name, boolean directory, long length, Instant modified) {}

  /** What one login may see. A path is its names from the root, none of them . or .. */
  interface Tree {
    Item item(List<String> path) throws IOException;

    /** Writes a line for each item of a directory, or for a file itself, and ends the stream. */
    void list(List<String> path, Function<Item, String> line, ResponseStream stream)
        throws IOException;

    /** Writes a file from an offset, and ends the stream. */
    void retrieve(List<String> path, long offset, ResponseStream stream) throws IOException;
  }

  Tree logIn(String user, String password, String client) throws IOException;
}
