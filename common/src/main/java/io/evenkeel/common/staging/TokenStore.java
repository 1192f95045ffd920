package io.evenkeel.common.staging;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.files.FileSystems;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * The delegation tokens that come after an application's start: fresh ones from its master, and
 * those for other file systems from its clients. They pass through the staging directory, which its
 * present tokens open.
 */
public final class TokenStore {
  private static final String SUFFIX = ".tokens";

  private final StagingDirectory staging;

  public TokenStore(StagingDirectory staging) {
    this.staging = staging;
  }

  /** The file systems that hold these paths and can issue tokens, each once. */
  public static List<URI> rootsOf(Collection<URI> paths) {
    return paths.stream()
        .filter(path -> !FileSystems.isLocal(path))
        .map(path -> path.resolve("/"))
        .distinct()
        .toList();
  }

  /** Replaces the tokens of one file system. */
  public void put(URI root, Credentials tokens) throws IOException {
    DataOutputBuffer bytes = new DataOutputBuffer();
    tokens.writeTokenStorageToStream(bytes);
    String name = UUID.nameUUIDFromBytes(root.toString().getBytes(UTF_8)) + SUFFIX;
    staging.publish(name, Arrays.copyOf(bytes.getData(), bytes.getLength()));
  }

  /** Adds them to this process's credentials, in place of any older ones for the same services. */
  public void load() throws IOException {
    for (FileStatus file :
        staging.fileSystem().listStatus(staging.path(), path -> path.getName().endsWith(SUFFIX))) {
      Optional<byte[]> bytes = staging.read(file.getPath().getName());
      if (bytes.isPresent()) {
        Credentials tokens = new Credentials();
        tokens.readTokenStorageStream(new DataInputStream(new ByteArrayInputStream(bytes.get())));
        UserGroupInformation.getCurrentUser().addCredentials(tokens);
      }
    }
  }
}
