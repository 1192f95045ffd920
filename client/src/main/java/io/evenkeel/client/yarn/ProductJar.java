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
import java.nio.file.Path;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** The jar that containers run: this very one, uploaded, or a copy that is already in HDFS. */
record ProductJar(Path local, Optional<URI> installed) {
  /** An installed copy is refused unless it is of this build, whose messages its master reads. */
  static ProductJar of(Invocation invocation) throws IOException {
    Path local =
        invocation
            .installation()
            .jar()
            .orElseThrow(
                () ->
                    new BadInputException(
                        "Only the packaged evenkeel.jar can run on YARN. Build it with `mvn"
                            + " package`."));
    Optional<String> name = invocation.setting(Settings.INSTALLED_JAR);
    if (name.isEmpty()) {
      return new ProductJar(local, Optional.empty());
    }
    URI copy = invocation.resolve(name.get());
    FileSystem fileSystem = invocation.fileSystems().of(copy);
    var path = new org.apache.hadoop.fs.Path(copy);
    if (!fileSystem.exists(path) || fileSystem.getFileStatus(path).getLen() != Files.size(local)) {
      throw new BadInputException(
          "%s names %s, which is not a copy of %s. Put one there, or leave the setting out."
              .formatted(Settings.INSTALLED_JAR.key(), FileSystems.display(copy), local));
    }
    return new ProductJar(local, Optional.of(copy));
  }

  /** Puts the jar, or its full path, where {@link ContainerLaunch} looks for it. */
  void stage(StagingDirectory staging, Configuration configuration) throws IOException {
    if (installed.isPresent()) {
      configuration.set(
          Settings.INSTALLED_JAR.key(), new org.apache.hadoop.fs.Path(installed.get()).toString());
      return;
    }
    try (OutputStream out = staging.createFile(StagingDirectory.JAR)) {
      Files.copy(local, out);
    }
  }
}
