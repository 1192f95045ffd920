package io.evenkeel.appmaster.journal;

import io.evenkeel.common.files.LeaseRecovery;
import io.evenkeel.common.staging.StoredJson;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/**
 * The files of a journal, with one JSON record a line. A checkpoint starts with a summary of all
 * that came before it, and a segment continues the file before it. So the whole journal is the last
 * checkpoint by name, and the segments after that.
 */
record JournalFiles(FileSystem fileSystem, Path directory) {
  static final String CHECKPOINT = ".jsonl";
  static final String SEGMENT = ".segment";

  <T> void read(Class<T> type, Consumer<T> reader) throws IOException {
    List<Path> files = list();
    int first = files.size() - 1;
    while (first > 0 && !files.get(first).getName().endsWith(CHECKPOINT)) {
      first--;
    }
    for (Path file : files.subList(Math.max(0, first), files.size())) {
      read(file, type, reader);
    }
  }

  FSDataOutputStream create(Path file) throws IOException {
    // An erasure-coded file cannot be flushed.
    return fileSystem instanceof DistributedFileSystem hdfs
        ? hdfs.createFile(file).replicate().build()
        : fileSystem.createFile(file).build();
  }

  static void write(List<JournalEntry> entries, OutputStream out) throws IOException {
    for (JournalEntry entry : entries) {
      out.write(StoredJson.writeWithRequest(entry));
      out.write('\n');
    }
  }

  void deleteBefore(Path checkpoint) throws IOException {
    for (Path file : list()) {
      if (file.getName().compareTo(checkpoint.getName()) < 0) {
        fileSystem.delete(file, false);
      }
    }
  }

  private <T> void read(Path file, Class<T> type, Consumer<T> reader) throws IOException {
    // To the end of the stream: the listed length of an open file lags what has been flushed.
    try (InputStream in = LeaseRecovery.open(fileSystem, file)) {
      // A line without its end was cut off by a crash, and nobody was told that it was safe.
      new LineSplitter(line -> reader.accept(StoredJson.read(line, type, file.toString())))
          .readFrom(in);
    }
  }

  private List<Path> list() throws IOException {
    try {
      return Arrays.stream(fileSystem.listStatus(directory))
          .map(FileStatus::getPath)
          .filter(path -> path.getName().endsWith(CHECKPOINT) || path.getName().endsWith(SEGMENT))
          .sorted()
          .toList();
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }
}
