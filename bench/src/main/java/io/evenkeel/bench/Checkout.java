package io.evenkeel.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.jar.JarFile;

/** The built source tree that is being measured. */
public record Checkout(Path root) {
  /** {@code bin/evenkeel}, with no Hadoop configured. */
  public ProcessSpec evenkeel(Object... words) {
    return ProcessSpec.of(root.resolve("bin/evenkeel")).and(words);
  }

  /** An action of one of the peers' scripts. */
  public ProcessSpec python(String script, Object... words) {
    Path scripts = root.resolve("bench/src/main/python");
    return ProcessSpec.of(root.resolve("bench/python"), scripts.resolve(script)).and(words);
  }

  public Path jar() {
    return root.resolve("client/target/evenkeel.jar");
  }

  /** The jar within that one, which holds the classes and OpenBLAS. */
  public Path classes() {
    return jar().resolveSibling("evenkeel-classes.jar");
  }

  /** The directory of the Hadoop jars that the sandbox was last built with. */
  public Path hadoopJars() throws IOException {
    Path sandbox = root.resolve("sandbox/target/evenkeel-sandbox.jar");
    try (JarFile jar = new JarFile(sandbox.toFile())) {
      String version = jar.getManifest().getMainAttributes().getValue("Hadoop-Version");
      return sandbox.resolveSibling("hadoop-" + version).resolve("shared");
    }
  }
}
