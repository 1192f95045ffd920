package io.evenkeel.client.yarn;

import io.evenkeel.client.cli.Invocation;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.staging.StagingDirectory;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/** A Java runtime that YARN unpacks for each container, for nodes that have none new enough. */
final class JavaArchive {
  /** Those that YARN unpacks and that keep a program's right to be run. */
  private static final Pattern KINDS = Pattern.compile("\\.(tar\\.gz|tgz|tar)$");

  private JavaArchive() {}

  /** The archive that the settings name, if any. It is refused unless YARN could use it. */
  static Optional<URI> named(Invocation invocation) throws IOException {
    Optional<String> name = invocation.setting(Settings.JAVA_ARCHIVE);
    if (name.isEmpty()) {
      return Optional.empty();
    }
    if (invocation.setting(Settings.JAVA_HOME).isPresent()) {
      throw new BadInputException("--java-archive cannot go with --java-home. Leave one out.");
    }
    URI archive = invocation.resolve(name.get());
    if (!KINDS.matcher(archive.getPath()).find()
        || !invocation.fileSystems().of(archive).exists(new Path(archive))) {
      throw new BadInputException(
          "--java-archive needs a JDK's .tar.gz, .tgz or .tar file, and "
              + FileSystems.display(archive)
              + " is not one. For a file on this machine, write file:///path.");
    }
    return Optional.of(archive);
  }

  /** Returns where the nodes can fetch it, after uploading one that is on this machine. */
  static URI stage(URI archive, StagingDirectory staging) throws IOException {
    if (!FileSystems.isLocal(archive)) {
      return archive;
    }
    String name =
        "java" + KINDS.matcher(archive.getPath()).results().findFirst().orElseThrow().group();
    try (OutputStream out = staging.createFile(name)) {
      Files.copy(FileSystems.localPath(archive), out);
    }
    return staging.file(name).toUri();
  }
}
