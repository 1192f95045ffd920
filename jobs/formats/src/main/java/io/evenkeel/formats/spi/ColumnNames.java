package io.evenkeel.formats.spi;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The names of a table's columns, and the one rule by which a name is looked up: exactly, or else
 * in any letter case.
 *
 * @param table how messages name it
 * @param names empty for a column that has none
 */
public record ColumnNames(String table, List<String> names) {
  private static final int MAX_LISTED = 30;

  /**
   * The column of this name, counting from 0.
   *
   * @throws BadInputException if several have it
   */
  public OptionalInt named(String name) {
    int[] found = matching(name::equals);
    if (found.length == 0) {
      found = matching(name::equalsIgnoreCase);
    }
    if (found.length > 1) {
      throw new BadInputException(
          "'%s' could be column %s ('%s') or column %s ('%s') of %s. Give its exact name or its number."
              .formatted(
                  name,
                  found[0] + 1,
                  names.get(found[0]),
                  found[1] + 1,
                  names.get(found[1]),
                  table));
    }
    return IntStream.of(found).findFirst();
  }

  /**
   * For each of {@code wanted}, the column that has its name. This matches the parts of one input,
   * and two inputs.
   *
   * @return empty unless both have the same names, each once. Equal lists always match
   */
  public Optional<List<Integer>> orderOf(List<String> wanted) {
    if (names.equals(wanted)) {
      return Optional.of(IntStream.range(0, names.size()).boxed().toList());
    }
    return orderOf(wanted, name -> name).or(() -> orderOf(wanted, ColumnNames::folded));
  }

  /** Whether any of these names is also one of its own. */
  public boolean sharesAnyOf(List<String> others) {
    Set<String> own = names.stream().map(ColumnNames::folded).collect(Collectors.toSet());
    return others.stream().anyMatch(name -> !name.isEmpty() && own.contains(folded(name)));
  }

  /** A sentence for a message. */
  public String list() {
    if (names.stream().allMatch(String::isEmpty)) {
      return "%s has %s without names.".formatted(table, Quantities.count(names.size(), "column"));
    }
    return "The columns of %s are %s.".formatted(table, quoted());
  }

  /** The names, or the first of many, for a message. */
  public String quoted() {
    return names.stream()
            .limit(MAX_LISTED)
            .map(name -> "'" + name + "'")
            .collect(Collectors.joining(", "))
        + (names.size() > MAX_LISTED
            ? " and " + Quantities.number(names.size() - MAX_LISTED) + " more"
            : "");
  }

  /** By name, or else by number. */
  OptionalInt find(String name) {
    OptionalInt named = named(name);
    return named.isPresent() ? named : numbered(name);
  }

  /** For {@code --id-column}, a number comes first, because messages advise it by number. */
  OptionalInt findId(String name) {
    OptionalInt numbered = numbered(name);
    return numbered.isPresent() ? numbered : named(name);
  }

  List<Integer> findAll(List<String> wanted) {
    return wanted.stream().flatMapToInt(name -> find(name).stream()).distinct().boxed().toList();
  }

  String describe(int column) {
    return names.get(column).isEmpty() ? "column " + (column + 1) : "'" + names.get(column) + "'";
  }

  private OptionalInt numbered(String name) {
    String digits = name.startsWith("#") ? name.substring(1) : name;
    return digits.matches("[1-9]\\d{0,8}") && Integer.parseInt(digits) <= names.size()
        ? OptionalInt.of(Integer.parseInt(digits) - 1)
        : OptionalInt.empty();
  }

  private int[] matching(Predicate<String> test) {
    return IntStream.range(0, names.size())
        .filter(column -> test.test(names.get(column)))
        .toArray();
  }

  private Optional<List<Integer>> orderOf(List<String> wanted, UnaryOperator<String> key) {
    Map<String, Integer> columns = new HashMap<>();
    for (int column = 0; column < names.size(); column++) {
      columns.put(key.apply(names.get(column)), column);
    }
    List<Integer> order =
        wanted.stream().map(key).map(columns::remove).filter(Objects::nonNull).toList();
    return order.size() == names.size() && order.size() == wanted.size()
        ? Optional.of(order)
        : Optional.empty();
  }

  private static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
