package io.evenkeel.transfer.ftp;

import io.evenkeel.transfer.download.ResponseStream;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/**
 * What one login may see. A path is its names from the root, none of them . or .. Every method may
 * block, and what it throws becomes the reply.
 */
public interface FtpFileSystem {
  /** Checks a login. */
  interface Authenticator {
    FtpFileSystem logIn(String user, String password, String client) throws IOException;
  }

  FtpEntry stat(List<String> path) throws IOException;

  /** Writes a line for each entry of a directory, or for a file itself, and ends the stream. */
  void list(List<String> path, Function<FtpEntry, String> line, ResponseStream stream)
      throws IOException;

  /** Writes a file from an offset, and ends the stream. */
  void retrieve(List<String> path, long offset, ResponseStream stream) throws IOException;
}
