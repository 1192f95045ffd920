package io.evenkeel.formats.parquet;

import static io.evenkeel.formats.parquet.Field.ints;
import static io.evenkeel.formats.parquet.Field.sparkVectors;
import static io.evenkeel.formats.parquet.Field.texts;
import static io.evenkeel.formats.parquet.Field.vectors;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.io.Compression;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.parquet.format.ColumnCryptoMetaData;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.EncryptionWithFooterKey;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Faulty and damaged files get a message, and take little memory on the way to it. */
class ParquetFaultsTest {
  private static final long MAX_ALLOCATED_BYTES = 48 << 20;
  private static final Field[] TABLE = {
    texts("id", "a", "b", "a", "d", "e"), vectors("v", "1 2 1", "2 2 2", "1 1 2", "1 2 1", "7 8 9")
  };

  @TempDir Path directory;

  @Test
  void namesTheFileRowColumnAndRemedy() throws IOException {
    for (int seed = 0; seed < 6; seed++) {
      assertRefused(
          write(seed, vectors("v", "1 2", "3 4", "5", "6 7 8", "9 0")),
          "t.parquet, row 3, column 'v'",
          "has 1 number, but the first has 2",
          "filter");
      assertRefused(
          write(seed, vectors("v", "1 2", "3 4", "null")),
          "row 3, column 'v'",
          "the vector is null",
          "--missing drop");
      assertRefused(
          write(seed, vectors("v", "", "3 4")), "row 1, column 'v'", "the vector is empty");
      assertRefused(
          write(seed, vectors("v", "1 2", "3 null")),
          "row 2, column 'v'",
          "number 2 of the vector is null");
      assertRefused(
          write(seed, ints("x", 1, 2, 3), ints("y", 1, 2, null)),
          "row 3, column 'y'",
          "--missing zero");
      assertRefused(
          write(seed, ints("x", 1, 2), texts("id", "a", null)),
          "row 2, column 'id'",
          "the id is null");
      assertRefused(
          write(seed, ints("x", 1), texts("id", "a".repeat(1025))),
          "row 1, column 'id'",
          "limit of 1,024 bytes");
      assertRefused(
          write(seed, sparkVectors("v", "1 2", "3:0:1")), "row 2, column 'v'", "has 3 numbers");
      assertRefused(
          write(seed, sparkVectors("v", "1 2", "2:2:1")), "row 2, column 'v'", "within its size");
      assertRefused(write(seed, vectors("v", "null", "")), "no vector in column 'v'");
    }
  }

  @Test
  void refusesEncryptionButReadsTheColumnsThatHaveNone() throws IOException {
    ColumnCryptoMetaData secret =
        ColumnCryptoMetaData.ENCRYPTION_WITH_FOOTER_KEY(new EncryptionWithFooterKey());
    Path file =
        withFooter(
            footer ->
                footer
                    .getRow_groups()
                    .forEach(group -> group.getColumns().get(0).setCrypto_metadata(secret)));

    assertRefused(file, "t.parquet", "column 'id' is encrypted", "write a copy");
    assertThat(new ReadTable(file, ReadTable.options("", "", "id")).values).hasSize(15);
    assertRefused(Files.writeString(file, "PARE0123456789PARE"), "t.parquet: it is encrypted");
  }

  @Test
  void refusesAFileWithinGzip() throws IOException {
    assertRefused(
        Files.write(
            directory.resolve("t.parquet.gz"),
            Compression.gzip(Files.readAllBytes(write(1, TABLE)))),
        "Decompress it");
  }

  @Test
  void refusesAbsurdLengths() throws IOException {
    assertRefused(withFooter(footer -> footer.setNum_rows(6)), "do not add up");
    assertRefused(
        withFooter(footer -> footer.getRow_groups().get(0).setNum_rows(Long.MAX_VALUE)),
        "impossible number of rows");
    assertRefused(
        withFooter(footer -> footer.getSchema().get(0).setNum_children(Integer.MAX_VALUE)),
        "schema is incomplete");
    assertRefused(
        withFooter(
            footer ->
                footer
                    .getSchema()
                    .addAll(
                        1,
                        Collections.nCopies(
                            5_000, Field.group("g", FieldRepetitionType.OPTIONAL, 1)))),
        "nested past the limit");
    assertRefused(
        withChunks(chunk -> chunk.setTotal_compressed_size(Long.MAX_VALUE)), "outside the file");
    assertRefused(
        withChunks(chunk -> chunk.setNum_values(Long.MAX_VALUE)), "another number of rows");
    assertRefused(
        withPages(page -> page.setUncompressed_page_size(Integer.MAX_VALUE)),
        "longer than its column");
    assertRefused(withPages(page -> page.setCompressed_page_size(-1)), "longer than its column");
    assertRefused(
        new SampleFile(1)
            .withPageHeaders(page -> page.setUncompressed_page_size(1 << 30))
            .withFooter(
                footer ->
                    footer
                        .getRow_groups()
                        .forEach(
                            group ->
                                group
                                    .getColumns()
                                    .forEach(
                                        chunk ->
                                            chunk
                                                .getMeta_data()
                                                .setTotal_uncompressed_size(1L << 40))))
            .write(file(), TABLE),
        "more bytes than it can hold");
    assertRefused(
        withPages(page -> page.setCrc(page.getCrc() + 1)), "row 1, column 'v'", "checksum");
    assertRefused(
        Files.write(file(), "PAR1\25 \377\377\377\177PAR1".getBytes(ISO_8859_1)),
        "impossible length");
  }

  @Test
  void refusesFootersThatWouldExhaustTheHeapOrTheStack() throws IOException {
    String vastList = "49" + "1c" + "19fcffffffff07";
    String vastString = "29" + "1c" + "48ffffffff07";
    String nestedStructs = "fc".repeat(100_000);
    String nestedLists = "491c" + "f9" + "19".repeat(100_000);
    for (String footer :
        List.of(vastList, vastString, nestedStructs, nestedLists, "491c" + nestedStructs)) {
      assertRefused(
          Files.write(
              file(),
              SampleFile.close("PAR1".getBytes(ISO_8859_1), HexFormat.of().parseHex(footer))),
          "footer cannot be decoded");
    }
  }

  @Test
  void refusesAFileThatIsCutAnywhere() throws IOException {
    byte[] whole = Files.readAllBytes(write(1, TABLE));
    for (int length = 4; length < whole.length; length += 3) {
      assertRefused(Files.write(file(), Arrays.copyOf(whole, length)), "t.parquet", "cut short");
    }
  }

  /** Without checksums a changed number cannot be noticed, but nothing else may go wrong. */
  @Test
  void readsOrRefusesAFileWithAnyBytesChanged() throws IOException {
    int refused = 0;
    int trials = Integer.getInteger("trials", 20);
    for (int seed = 0; seed < trials; seed++) {
      Random random = new Random(seed);
      Field[] table =
          List.of(
                  TABLE,
                  new Field[] {ints("id", 1, 5, 2), ints("x", 4, 4, 9)},
                  new Field[] {sparkVectors("v", "3:1:5", "1 0 3")})
              .get(seed % 3);
      byte[] whole =
          Files.readAllBytes(
              new SampleFile(seed).withPageHeaders(PageHeader::unsetCrc).write(file(), table));
      for (int change = 0; change < 25; change++) {
        byte[] changed = whole.clone();
        int from = random.nextInt(5, whole.length - 8);
        Arrays.fill(
            changed,
            from,
            from + random.nextInt(1, 5),
            (byte) (random.nextInt(4) == 0 ? -1 : random.nextInt()));
        refused += refusal(Files.write(file(), changed)).isPresent() ? 1 : 0;
      }
    }
    assertThat(refused).isGreaterThan(10 * trials);
  }

  private Path withFooter(Consumer<FileMetaData> edit) throws IOException {
    return new SampleFile(1).withFooter(edit).write(file(), TABLE);
  }

  private Path withChunks(Consumer<ColumnMetaData> edit) throws IOException {
    return withFooter(
        footer ->
            footer
                .getRow_groups()
                .forEach(
                    group ->
                        group.getColumns().forEach(chunk -> edit.accept(chunk.getMeta_data()))));
  }

  private Path withPages(Consumer<PageHeader> edit) throws IOException {
    return new SampleFile(1).withPageHeaders(edit).write(file(), TABLE);
  }

  private Path write(int seed, Field... fields) throws IOException {
    return new SampleFile(seed).write(file(), fields);
  }

  private Path file() {
    return directory.resolve("t.parquet");
  }

  private static void assertRefused(Path file, String... words) throws IOException {
    assertThat(refusal(file).orElse("It was read.")).contains(words);
  }

  private static Optional<String> refusal(Path file) throws IOException {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    try {
      ReadTable read = new ReadTable(file);
      assertThat(read.records).isEqualTo(read.source.shape().rows());
      return Optional.empty();
    } catch (BadInputException e) {
      return Optional.ofNullable(e.getMessage());
    } finally {
      assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(MAX_ALLOCATED_BYTES);
    }
  }
}
