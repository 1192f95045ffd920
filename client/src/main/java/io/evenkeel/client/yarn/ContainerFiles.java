package io.evenkeel.client.yarn;

import io.evenkeel.client.job.ClientContext;
import io.evenkeel.client.job.Installation;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.settings.Setting;
import io.evenkeel.common.settings.Settings;
import io.evenkeel.common.staging.StagingDirectory;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;

/** What YARN unpacks for each container: this jar, and perhaps a Java runtime to run it. */
final class ContainerFiles {
  /** {@code suffix} is how YARN tells the way to unpack it. */
  private record Archive(Setting<Optional<String>> setting, URI source, String suffix) {}

  /** Those that keep a program's right to be run. */
  private static final List<String> RUNTIME_SUFFIXES = List.of(".tar.gz", ".tgz", ".tar");

  private final ClientContext context;
  private final List<Archive> archives = new ArrayList<>();

  /** Refuses what YARN could not use. */
  ContainerFiles(ClientContext context) throws IOException {
    this.context = context;
    archives.add(jar());
    Optional<String> runtime = context.setting(Settings.JAVA_ARCHIVE);
    if (runtime.isPresent()) {
      archives.add(runtime(context.resolve(runtime.get())));
    }
  }

  /** Uploads those on this machine, points the settings at them all, and returns their paths. */
  List<URI> stage(StagingDirectory staging) throws IOException {
    List<URI> staged = new ArrayList<>();
    for (Archive archive : archives) {
      Path path = new Path(archive.source());
      if (FileSystems.isLocal(archive.source())) {
        String name = (archive.suffix().equals(".jar") ? "evenkeel" : "java") + archive.suffix();
        try (OutputStream out = staging.createFile(name)) {
          Files.copy(FileSystems.localPath(archive.source()), out);
        }
        path = staging.file(name);
      }
      context.configuration().set(archive.setting().key(), path.toString());
      staged.add(path.toUri());
    }
    return staged;
  }

  /** An installed copy must be of this build, whose messages its master reads. */
  private Archive jar() throws IOException {
    java.nio.file.Path own =
        Installation.jar()
            .orElseThrow(
                () ->
                    new BadInputException(
                        "Only the packaged evenkeel.jar can run on YARN. Build it with `mvn"
                            + " package`."));
    Optional<String> installed = context.setting(Settings.INSTALLED_JAR);
    if (installed.isEmpty()) {
      return new Archive(Settings.INSTALLED_JAR, own.toUri(), ".jar");
    }
    URI copy = context.resolve(installed.get());
    if (!copy.getPath().endsWith(".jar") || length(copy) != Files.size(own)) {
      throw new BadInputException(
          "%s names %s, which is not a copy of %s with the ending .jar. Put one there, or leave the setting out."
              .formatted(Settings.INSTALLED_JAR.key(), FileSystems.display(copy), own));
    }
    return new Archive(Settings.INSTALLED_JAR, copy, ".jar");
  }

  private Archive runtime(URI archive) throws IOException {
    if (context.setting(Settings.JAVA_HOME).isPresent()) {
      throw new BadInputException("--java-archive cannot go with --java-home. Leave one out.");
    }
    Optional<String> suffix =
        RUNTIME_SUFFIXES.stream().filter(archive.getPath()::endsWith).findFirst();
    if (suffix.isEmpty() || length(archive) < 0) {
      throw new BadInputException(
          "--java-archive needs a JDK's .tar.gz, .tgz or .tar file, and "
              + FileSystems.display(archive)
              + " is not one. For a file on this machine, write file:///path.");
    }
    return new Archive(Settings.JAVA_ARCHIVE, archive, suffix.get());
  }

  /** -1 if there is no such file. */
  private long length(URI file) throws IOException {
    try {
      return context.fileSystems().of(file).getFileStatus(new Path(file)).getLen();
    } catch (FileNotFoundException e) {
      return -1;
    }
  }
}
