package io.evenkeel.transfer.ftp;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The forms in which FTP describes files. Times are in UTC. */
final class FtpListFormat {
  private static final DateTimeFormatter EXACT = pattern("yyyyMMddHHmmss");
  private static final DateTimeFormatter RECENT = pattern("MMM ppd HH:mm");
  private static final DateTimeFormatter DISTANT = pattern("MMM ppd  yyyy");
  private static final Duration HALF_A_YEAR = Duration.ofDays(180);

  private FtpListFormat() {}

  static String time(FtpFileSystem.Item item) {
    return EXACT.format(item.modified());
  }

  /** As {@code ls -l}, which is all that wget reads. */
  static String unix(FtpFileSystem.Item item) {
    Duration age = Duration.between(item.modified(), Instant.now());
    boolean recent = !age.isNegative() && age.compareTo(HALF_A_YEAR) < 0;
    return String.format(
        Locale.ROOT,
        "%s 1 ftp ftp %14d %s %s",
        item.directory() ? "drwxr-xr-x" : "-rw-r--r--",
        item.length(),
        (recent ? RECENT : DISTANT).format(item.modified()),
        item.name());
  }

  /** As RFC 3659's MLSD and MLST. */
  static String facts(FtpFileSystem.Item item) {
    String kind = item.directory() ? "type=dir;" : "type=file;size=" + item.length() + ";";
    return kind + "modify=" + time(item) + "; " + item.name();
  }

  private static DateTimeFormatter pattern(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.US).withZone(ZoneOffset.UTC);
  }
}
