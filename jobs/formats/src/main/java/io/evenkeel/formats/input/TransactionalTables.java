package io.evenkeel.formats.input;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.io.PinnedFile;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/**
 * Refuses Delta, Hudi, Iceberg and transactional Hive tables. A log says which of their files are
 * live, so reading the files would revive deleted rows and repeat rewritten ones.
 */
public final class TransactionalTables {
  private static final Pattern ICEBERG_METADATA = Pattern.compile(".*\\.metadata\\.json(\\.gz)?");
  private static final Pattern HIVE_DIRECTORY =
      Pattern.compile("(?:base_|(?:delete_)?delta_\\d+_)(\\d+)(_v?\\d+)*");
  private static final Pattern HIVE_WRITE_ID = Pattern.compile("0\\d{6}");
  private static final Pattern HIVE_FILE =
      Pattern.compile("bucket_\\d+.*|_orc_acid_version|_metadata_acid");

  /** How Parquet, ORC and Avro begin. Delta, Hudi and Iceberg hold no other format. */
  private static final List<String> DATA_FILE_MAGICS = List.of("PAR1", "ORC", "Obj\1");

  private final FileSystems fileSystems;
  private final String input;

  /** {@code input} names what the user gave. */
  public TransactionalTables(FileSystems fileSystems, String input) {
    this.fileSystems = fileSystems;
    this.input = input;
  }

  /**
   * Looks in every directory above these files, without listing any that is not a table's.
   *
   * @param signature how the first of them begins
   */
  public void refuseIfInTable(List<PinnedFile> files, String signature) throws IOException {
    // A Hive table that is only inserted into may hold any format, text included.
    for (URI directory :
        files.stream().map(file -> new Path(file.path()).getParent().toUri()).distinct().toList()) {
      refuseIfHiveWrite(directory);
    }
    if (DATA_FILE_MAGICS.stream().noneMatch(signature::startsWith)) {
      return;
    }
    Set<Path> seen = new HashSet<>();
    for (PinnedFile file : files) {
      Path ancestor = new Path(withoutLinks(file.path())).getParent();
      for (; ancestor != null && seen.add(ancestor); ancestor = ancestor.getParent()) {
        URI directory = ancestor.toUri();
        List<String> markers = new ArrayList<>();
        for (String marker : List.of("_delta_log", ".hoodie", "metadata")) {
          if (Listing.isDirectory(fileSystems, FileSystems.child(directory, marker))) {
            markers.add(marker);
          }
        }
        refuseIfTable(new Listing(directory, List.of(), markers));
      }
    }
  }

  void refuseIfTable(Listing listing) throws IOException {
    URI directory = listing.directory();
    List<String> children = listing.directories();
    if (children.contains("_delta_log")) {
      throw refusal(directory, "a Delta table", load("delta", directory));
    }
    if (children.contains(".hoodie")) {
      throw refusal(directory, "a Hudi table", load("hudi", directory));
    }
    if (children.contains("metadata") && holds(listing.child("metadata"), ICEBERG_METADATA)) {
      throw refusal(
          directory, "an Iceberg table", "in Spark, spark.table(NAME).write.parquet(DIR)");
    }
    refuseIfHiveWrite(directory);
    for (String child : children) {
      refuseIfHiveWrite(listing.child(child));
    }
  }

  /** Hive pads a write's id to seven digits, which tells it from a name like base_20240101. */
  private void refuseIfHiveWrite(URI directory) throws IOException {
    Matcher name = HIVE_DIRECTORY.matcher(FileSystems.name(directory));
    if (name.matches()
        && (HIVE_WRITE_ID.matcher(name.group(1)).matches() || holds(directory, HIVE_FILE))) {
      throw refusal(
          new Path(directory).getParent().toUri(),
          "a transactional Hive table",
          "in Hive, INSERT OVERWRITE DIRECTORY 'DIR' STORED AS PARQUET SELECT * FROM NAME");
    }
  }

  private boolean holds(URI directory, Pattern file) throws IOException {
    try {
      return Listing.of(fileSystems, directory).files().stream().anyMatch(file.asMatchPredicate());
    } catch (BadInputException notPermitted) {
      // Whoever may read a table may read its log.
      return false;
    }
  }

  private static URI withoutLinks(URI file) throws IOException {
    return FileSystems.isLocal(file) ? FileSystems.localPath(file).toRealPath().toUri() : file;
  }

  private static String load(String format, URI table) {
    return "in Spark, spark.read.format(\"%s\").load(\"%s\").write.parquet(DIR)"
        .formatted(format, new Path(table));
  }

  private BadInputException refusal(URI table, String kind, String command) {
    String name = FileSystems.display(table);
    return new BadInputException(
        ("%s %s, whose files may hold deleted and replaced rows. Write its rows as plain Parquet to"
                + " a directory outside it, and read that: %s.")
            .formatted(
                name.equals(input) ? name + " is" : input + " reads files of " + name + ",",
                kind,
                command));
  }
}
