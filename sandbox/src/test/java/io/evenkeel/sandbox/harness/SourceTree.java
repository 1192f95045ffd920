package io.evenkeel.sandbox.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Options.ChecksumOpt;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.util.DataChecksum;

/** Files of random bytes in HDFS, and what a copy of them must hold. */
public final class SourceTree {
  public static final int BLOCK = 1 << 20;

  private static final String POLICY = "XOR-2-1-1024k";

  private final TestCluster cluster;
  private final DistributedFileSystem fs;
  private final Path root;
  private final Random random = new Random(1);
  private final Map<String, String> digests = new TreeMap<>();

  public SourceTree(TestCluster cluster, String name) throws IOException {
    this.cluster = cluster;
    this.fs = cluster.fs();
    this.root = cluster.path(name);
    fs.mkdirs(root);
  }

  public Path root() {
    return root;
  }

  public Path path(String name) {
    return new Path(root, name);
  }

  public SourceTree add(String name, int length) throws IOException {
    return add(name, length, DataChecksum.Type.CRC32C);
  }

  public SourceTree add(String name, int length, DataChecksum.Type checksum) throws IOException {
    open(name, length, checksum).close();
    return this;
  }

  /** A file whose bytes readers can see, but which is still being written. */
  public FSDataOutputStream addOpen(String name, int length) throws IOException {
    FSDataOutputStream out = open(name, length, DataChecksum.Type.CRC32C);
    out.hflush();
    return out;
  }

  /** Files in this directory have two data cells and one of parity, on all three DataNodes. */
  public SourceTree erasureCoded(String directory) throws IOException {
    fs.enableErasureCodingPolicy(POLICY);
    fs.mkdirs(path(directory));
    fs.setErasureCodingPolicy(path(directory), POLICY);
    return this;
  }

  public SourceTree encrypted(String directory) throws IOException {
    cluster.createEncryptionZone(path(directory));
    return this;
  }

  /** Deletes a file's first block from the DataNode's disk, or its first cells if it is striped. */
  public void loseFirstBlock(String name) throws IOException {
    ExtendedBlock block =
        fs.getClient().getLocatedBlocks(path(name).toUri().getPath(), 0).get(0).getBlock();
    assertThat(cluster.miniHdfs().corruptBlockOnDataNodesByDeletingBlockFile(block)).isOne();
  }

  /** The copy must hold every file but these, and no other. */
  public void assertCopiedTo(java.nio.file.Path copy, String... except) throws IOException {
    Map<String, String> expected = new TreeMap<>(digests);
    expected.keySet().removeAll(List.of(except));
    Map<String, String> found = new TreeMap<>();
    try (Stream<java.nio.file.Path> files = Files.walk(copy)) {
      for (java.nio.file.Path file : files.filter(Files::isRegularFile).toList()) {
        found.put(
            copy.toUri().relativize(file.toUri()).getPath(), digest(Files.readAllBytes(file)));
      }
    }
    assertThat(found).isEqualTo(expected);
  }

  public void assertIsCopy(String name, java.nio.file.Path file) throws IOException {
    assertThat(digest(Files.readAllBytes(file))).isEqualTo(digests.get(name));
  }

  private FSDataOutputStream open(String name, int length, DataChecksum.Type checksum)
      throws IOException {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    digests.put(name, digest(bytes));
    FSDataOutputStream out =
        fs.create(
            path(name),
            FsPermission.getFileDefault(),
            EnumSet.of(CreateFlag.CREATE, CreateFlag.OVERWRITE),
            1 << 16,
            (short) 1,
            BLOCK,
            null,
            new ChecksumOpt(checksum, 512));
    out.write(bytes);
    return out;
  }

  private static String digest(byte[] bytes) {
    return bytes.length + " bytes, " + UUID.nameUUIDFromBytes(bytes);
  }
}
