package io.evenkeel.common.commit;

import static io.evenkeel.common.files.FileSystems.localPath;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileIo;
import io.evenkeel.common.text.Figures;
import java.io.EOFException;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Local files, which the operating system copies. */
final class LocalStore implements Store {
  private static final int MOST_SWEEPS = 10;

  @Override
  public long length(URI file) throws IOException {
    try {
      return Files.size(localPath(file));
    } catch (NoSuchFileException e) {
      return -1;
    }
  }

  @Override
  public void makeDirectory(URI directory, long bytes) throws IOException {
    Path path = localPath(directory);
    if (Files.isDirectory(path)) {
      return;
    }
    Files.createDirectories(path);
    java.io.File place = path.toFile();
    // Some file systems report no sizes at all.
    if (place.getTotalSpace() > 0 && place.getUsableSpace() < bytes) {
      throw new BadInputException(
          "The result needs %s, but %s has only %s free. Choose another place."
              .formatted(
                  Figures.bytes(bytes), path.getParent(), Figures.bytes(place.getUsableSpace())));
    }
  }

  @Override
  public void write(URI file, byte[] bytes) throws IOException {
    FileIo.write(localPath(file), bytes);
  }

  @Override
  public void join(List<Part> parts) throws IOException {
    Part first = parts.get(0);
    if (length(first.path()) < first.length()) {
      verify(first);
    }
    try (FileChannel whole = FileIo.open(localPath(first.path()), StandardOpenOption.WRITE)) {
      long offset = first.length();
      for (Part part : parts.subList(1, parts.size())) {
        if (whole.size() < offset + part.length()) {
          verify(part);
          copy(part, whole.position(offset));
          // At once, so that the disk never holds the result twice.
          Files.delete(localPath(part.path()));
        }
        offset += part.length();
      }
    }
  }

  @Override
  public void publish(URI file, Output output) throws IOException {
    if (output.overwrite()) {
      Files.move(localPath(file), localPath(output.path()), StandardCopyOption.ATOMIC_MOVE);
      return;
    }
    try {
      Files.move(localPath(file), localPath(output.path()));
    } catch (FileAlreadyExistsException e) {
      throw output.alreadyExists();
    }
  }

  @Override
  public void remove(URI directory) throws IOException {
    Path path = localPath(directory);
    for (int sweep = 1; Files.isDirectory(path); sweep++) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(path)) {
        for (Path file : files) {
          Files.deleteIfExists(file);
        }
        Files.deleteIfExists(path);
      } catch (DirectoryNotEmptyException e) {
        // An attempt that has yet to hear of the end began its part meanwhile.
        if (sweep == MOST_SWEEPS) {
          throw e;
        }
      }
    }
  }

  private static void copy(Part part, FileChannel to) throws IOException {
    try (FileChannel from = FileIo.open(localPath(part.path()))) {
      long done = 0;
      while (done < part.length()) {
        long count = from.transferTo(done, part.length() - done, to);
        if (count == 0) {
          throw new EOFException(part.path() + " ends before byte " + done);
        }
        done += count;
      }
    }
  }
}
