package io.evenkeel.appmaster.launch;

import io.evenkeel.common.DiagnosticCommands;
import io.evenkeel.common.protocol.Failure;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.management.JMException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The JVM's archive of parsed and verified classes, with which a container starts sooner. Only a
 * process with the nodes' Java and jars can make one, so a master that finds none for its Java
 * does, after its application has ended. A JVM whose Java or jars differ from the archive's ignores
 * it.
 */
public final class ClassDataArchive {
  private static final Logger LOG = LoggerFactory.getLogger(ClassDataArchive.class);
  private static final String DIRECTORY_KEY = "evenkeel.internal.class-archive.directory";
  private static final String NAMES_KEY = "evenkeel.internal.class-archive.names";

  /** Every node fetches them all, since only a container can tell which one suits its Java. */
  private static final int MAX_ARCHIVES = 3;

  /** The archive's name, which start-jvm.sh sets if this JVM is recording. */
  private static final String NAME_PROPERTY = "evenkeel.class-archive";

  private static final Pattern LOADED_CLASS = Pattern.compile("--([\\w.$]+)/");

  private ClassDataArchive() {}

  /** Has an application use the archives in a directory, and add the one that its master lacks. */
  public static void configure(Configuration settings, Path directory) throws IOException {
    FileStatus[] archives =
        directory
            .getFileSystem(settings)
            .listStatus(directory, file -> file.getName().endsWith(".jsa"));
    settings.set(DIRECTORY_KEY, directory.toString());
    settings.set(
        NAMES_KEY,
        Stream.of(archives).map(file -> file.getPath().getName()).collect(Collectors.joining(",")));
  }

  static List<Path> files(Configuration settings) {
    return settings.getStringCollection(NAMES_KEY).stream()
        .map(name -> new Path(settings.get(DIRECTORY_KEY), name))
        .toList();
  }

  static boolean mayAdd(Configuration settings) {
    return settings.get(DIRECTORY_KEY) != null && files(settings).size() < MAX_ARCHIVES;
  }

  /**
   * Does nothing unless this JVM has been recording. A failure only costs later containers time.
   */
  public static void publish(Configuration settings) {
    String name = System.getProperty(NAME_PROPERTY);
    if (name == null) {
      return;
    }
    try {
      linkClasses();
      DiagnosticCommands.run("vmCds", "dynamic_dump", name);
      Path target = new Path(settings.get(DIRECTORY_KEY), name);
      SharedFiles.upload(java.nio.file.Path.of(name), target.getFileSystem(settings), target);
      LOG.info("Later containers will share the classes in {}", target);
    } catch (IOException | JMException | RuntimeException e) {
      LOG.warn("Cannot archive classes for later containers: {}", Failure.causeOf(e));
    }
  }

  /**
   * Only linked classes are archived. A master has used most of the libraries that workers need,
   * but not their tasks' classes, and it has loaded many classes only to verify others.
   */
  private static void linkClasses() throws IOException, JMException {
    String ownJar = System.getProperty("java.class.path").split(File.pathSeparator, 2)[0];
    try (JarFile jar = new JarFile(ownJar)) {
      jar.stream()
          .map(JarEntry::getName)
          .filter(entry -> entry.matches("io/evenkeel/(?!shaded|client).*\\.class"))
          .forEach(entry -> link(entry.replace(".class", "").replace('/', '.')));
    }
    LOADED_CLASS
        .matcher(DiagnosticCommands.run("vmClassHierarchy"))
        .results()
        .forEach(found -> link(found.group(1)));
  }

  private static void link(String name) {
    try {
      // Reflection links a class without initialising it.
      var unused = Class.forName(name, false, ClassLoader.getSystemClassLoader()).getFields();
    } catch (ClassNotFoundException | LinkageError e) {
      LOG.debug("Leaving {} out of the archive", name, e);
    }
  }
}
