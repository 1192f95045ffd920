package io.evenkeel.common;

import java.util.List;
import java.util.Locale;

/** Quantities as people read them, the same in every locale. */
public final class Quantities {
  private static final List<String> BYTE_UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

  private Quantities() {}

  /** Such as {@code 512 B}, {@code 1.5 GiB} or {@code 256 MiB}. */
  public static String bytes(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    int unit = 0;
    double amount = bytes / 1024.0;
    while (amount >= 1023.5) {
      amount /= 1024;
      unit++;
    }
    return String.format(
        Locale.ROOT, amount < 99.95 ? "%.1f %s" : "%.0f %s", amount, BYTE_UNITS.get(unit));
  }

  /** Such as {@code 9.3 s}, {@code 2 min 05 s} or {@code 3 h 20 min}. */
  public static String seconds(double seconds) {
    if (seconds < 59.95) {
      return String.format(Locale.ROOT, "%.1f s", seconds);
    }
    long whole = Math.round(seconds);
    if (whole < 3600) {
      return String.format(Locale.ROOT, "%d min %02d s", whole / 60, whole % 60);
    }
    long minutes = Math.round(seconds / 60);
    return String.format(Locale.ROOT, "%d h %02d min", minutes / 60, minutes % 60);
  }

  /** Such as {@code 1 task} or {@code 1,200 tasks}, for a noun whose plural adds an s. */
  public static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** Such as {@code 10,000}. */
  public static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }
}
