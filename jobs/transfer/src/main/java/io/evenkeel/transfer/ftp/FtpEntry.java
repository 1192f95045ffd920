package io.evenkeel.transfer.ftp;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** A file or a directory, and the forms in which FTP describes it. Times are in UTC. */
public record FtpEntry(String name, boolean directory, long length, Instant modified) {
  private static final DateTimeFormatter EXACT = pattern("yyyyMMddHHmmss");
  private static final DateTimeFormatter RECENT = pattern("MMM ppd HH:mm");
  private static final DateTimeFormatter DISTANT = pattern("MMM ppd  yyyy");
  private static final Duration HALF_A_YEAR = Duration.ofDays(180);

  String time() {
    return EXACT.format(modified);
  }

  /** As {@code ls -l}, which is all that wget reads. */
  String unix() {
    Duration age = Duration.between(modified, Instant.now());
    boolean recent = !age.isNegative() && age.compareTo(HALF_A_YEAR) < 0;
    return String.format(
        Locale.ROOT,
        "%s 1 ftp ftp %14d %s %s",
        directory ? "drwxr-xr-x" : "-rw-r--r--",
        length,
        (recent ? RECENT : DISTANT).format(modified),
        name);
  }

  /** As RFC 3659's MLSD and MLST. */
  String facts() {
    String kind = directory ? "type=dir;" : "type=file;size=" + length + ";";
    return kind + "modify=" + time() + "; " + name;
  }

  private static DateTimeFormatter pattern(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.US).withZone(ZoneOffset.UTC);
  }
}
