package io.evenkeel.common.files;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Orders paths name by name, and runs of digits by their value: part-2 comes before part-10. */
public final class NaturalOrder {
  private static final Pattern NUMBER = Pattern.compile("0*([0-9]+)");

  private NaturalOrder() {}

  /** A sorted copy. Paths that differ only in leading zeros go by their characters. */
  public static <T> List<T> sorted(Collection<T> items, Function<T, String> path) {
    return items.stream()
        .map(item -> Map.entry(key(path.apply(item)), item))
        .sorted(Map.Entry.<String, T>comparingByKey().thenComparing(e -> path.apply(e.getValue())))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** Each number follows its count of digits, and a slash sorts before any other character. */
  private static String key(String path) {
    return NUMBER
        .matcher(path.replace('/', '\0'))
        .replaceAll(number -> "0" + (char) (0x100 + number.group(1).length()) + "$1");
  }
}
