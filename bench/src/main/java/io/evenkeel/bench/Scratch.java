package io.evenkeel.bench;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A new directory that is deleted, with all that is in it, when closed. */
public record Scratch(Path root) implements Closeable {
  public static Scratch in(Path parent) throws IOException {
    return new Scratch(Files.createTempDirectory(parent.toAbsolutePath(), "evenkeel-bench-"));
  }

  public Scratch child() throws IOException {
    return in(root);
  }

  public Path resolve(String name) {
    return root.resolve(name);
  }

  @Override
  public void close() throws IOException {
    ProcessSpec.of("rm", "-rf", "--", root).runToTheEnd();
  }
}
