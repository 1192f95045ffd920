package io.evenkeel.shell.results;

import static java.util.Objects.requireNonNull;

import io.evenkeel.common.files.FileIo;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;

/** Hadoop's local file system would start a process to set the mode of each new file. */
record LocalFolder(Path root) implements Folder {
  @Override
  public NavigableSet<String> list(String path) throws IOException {
    try (Stream<Path> entries = Files.list(root.resolve(path))) {
      return entries
          .map(entry -> entry.getFileName().toString())
          .collect(Collectors.toCollection(TreeSet::new));
    } catch (NoSuchFileException e) {
      return new TreeSet<>();
    }
  }

  @Override
  public boolean exists(String path) {
    return Files.exists(root.resolve(path));
  }

  @Override
  public InputStream open(String path) throws IOException {
    return FileIo.newInputStream(root.resolve(path));
  }

  @Override
  public OutputStream create(String path) throws IOException {
    Path file = root.resolve(path);
    Path parent = requireNonNull(file.getParent());
    if (!Files.isDirectory(parent)) {
      Files.createDirectories(parent);
    }
    return FileIo.newOutputStream(file);
  }

  @Override
  public void move(String from, String to) throws IOException {
    Files.move(root.resolve(from), root.resolve(to), StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void delete(String path) throws IOException {
    if (!FileUtil.fullyDelete(root.resolve(path).toFile())) {
      throw new IOException("Cannot delete " + root.resolve(path));
    }
  }
}
