package io.evenkeel.bench;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** A file or tree of random bytes in HDFS, and the local original that copies are compared with. */
public record RandomFiles(Path original, String inHdfs, long bytes) {
  public static final int SMALL_FILE_BYTES = 16 << 10;

  private static final int MEBIBYTE = 1 << 20;
  private static final int FILES_PER_DIRECTORY = 500;

  /** Gives 4 GiB the usual blocks of 128 MiB, and lets a smaller file spread as well as that. */
  private static final int BLOCKS = 32;

  public static RandomFiles file(Scratch scratch, Cluster cluster, int mebibytes, Object... options)
      throws IOException {
    Path original = scratch.child().resolve("file");
    RandomGenerator random = new SplittableRandom(mebibytes);
    byte[] chunk = new byte[MEBIBYTE];
    try (OutputStream out = Files.newOutputStream(original)) {
      for (int i = 0; i < mebibytes; i++) {
        random.nextBytes(chunk);
        out.write(chunk);
      }
    }
    RandomFiles source = new RandomFiles(original, nameFor(original), (long) mebibytes * MEBIBYTE);
    String blockSize = "dfs.blocksize=" + Math.max(1, mebibytes / BLOCKS) + "m";
    cluster.dfs("-D", blockSize).and(options).and("-put", original, source.inHdfs()).run();
    return source;
  }

  public static RandomFiles tree(Scratch scratch, Cluster cluster, int files) throws IOException {
    Path original = scratch.child().resolve("tree");
    RandomGenerator random = new SplittableRandom(files);
    byte[] content = new byte[SMALL_FILE_BYTES];
    for (int i = 0; i < files; i++) {
      Path directory = Files.createDirectories(original.resolve("d" + i / FILES_PER_DIRECTORY));
      random.nextBytes(content);
      Files.write(directory.resolve("f" + i), content);
    }
    RandomFiles source =
        new RandomFiles(original, nameFor(original), (long) files * SMALL_FILE_BYTES);
    // Or most files would wait 400 ms to be closed.
    String closing = "-Ddfs.client.block.write.locateFollowingBlock.";
    cluster
        .dfs(
            closing + "initial.delay.ms=10",
            closing + "retries=12",
            "-put",
            "-d",
            "-t",
            16,
            original,
            source.inHdfs())
        .run();
    return source;
  }

  /** Throws unless {@code copy} has the same names and bytes. */
  public void checkAndDelete(Path copy) throws IOException {
    // What differs is told on standard error, where a failure's message comes from.
    ProcessSpec.of("sh", "-c", "diff -rq -- \"$1\" \"$2\" >&2", "sh", original, copy).run();
    ProcessSpec.of("rm", "-r", "--", copy).run();
  }

  private static String nameFor(Path original) {
    return "/" + original.getName(original.getNameCount() - 2);
  }
}
