package io.evenkeel.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/** The command line of one benchmark. */
public final class BenchOptions {
  private static final Option ROWS = text("rows", "A,B", "Measure only these rows.");
  private static final Option DIRECTORY =
      text("dir", "DIR", "Where files go meanwhile. Default: the temporary directory.");
  private static final Option NO_BUILD =
      Option.builder().longOpt("no-build").desc("Use the jars as they are.").get();
  private static final Pattern DEFAULT = Pattern.compile("Default: (\\d+)\\.$");

  private final CommandLine line;
  private final List<String> rows;

  private BenchOptions(CommandLine line, List<String> rows) {
    this.line = line;
    this.rows = rows;
  }

  public static Option option(String name, int fallback, String description) {
    return text(name, "N", description + " Default: " + fallback + ".");
  }

  static BenchOptions parse(Benchmark benchmark, List<String> words) throws ParseException {
    Options options = new Options().addOption(ROWS).addOption(DIRECTORY).addOption(NO_BUILD);
    benchmark.options().forEach(options::addOption);
    CommandLine line = new DefaultParser().parse(options, words.toArray(String[]::new));
    if (!line.getArgList().isEmpty()) {
      throw new ParseException("Unexpected argument " + line.getArgList().get(0) + ".");
    }
    for (Option option : benchmark.options()) {
      if ("N".equals(option.getArgName())
          && !line.getOptionValue(option, "1").matches("[1-9][0-9]{0,8}")) {
        throw new ParseException("--" + option.getLongOpt() + " takes a positive whole number.");
      }
    }
    List<String> rows =
        line.hasOption(ROWS) ? List.of(line.getOptionValue(ROWS).split(",")) : benchmark.rows();
    if (!benchmark.rows().containsAll(rows)) {
      throw new ParseException("--rows takes " + String.join(", ", benchmark.rows()) + ".");
    }
    return new BenchOptions(line, rows);
  }

  static String help(List<Benchmark> benchmarks) {
    StringBuilder help = new StringBuilder("Usage: bench/run BENCHMARK|all [OPTION...]\n");
    List.of(ROWS, DIRECTORY, NO_BUILD).forEach(option -> help.append(describe(option)));
    for (Benchmark benchmark : benchmarks) {
      help.append("\n" + benchmark.name() + ", with rows " + String.join(", ", benchmark.rows()));
      help.append("\n");
      benchmark.options().forEach(option -> help.append(describe(option)));
    }
    return help.toString();
  }

  /** Whether any of these rows is to be measured. */
  public boolean wants(String... anyRow) {
    return Stream.of(anyRow).anyMatch(rows::contains);
  }

  public int number(Option option) {
    String fallback =
        DEFAULT.matcher(option.getDescription()).results().findFirst().orElseThrow().group(1);
    return Integer.parseInt(line.getOptionValue(option, fallback));
  }

  public boolean has(Option flag) {
    return line.hasOption(flag);
  }

  public String text(Option option, String fallback) {
    return line.getOptionValue(option, fallback);
  }

  public Optional<Path> path(Option option) {
    return Optional.ofNullable(line.getOptionValue(option)).map(Path::of);
  }

  Path directory() {
    return Path.of(line.getOptionValue(DIRECTORY, System.getProperty("java.io.tmpdir")));
  }

  public static Option text(String name, String valueName, String description) {
    return Option.builder().longOpt(name).hasArg().argName(valueName).desc(description).get();
  }

  private static String describe(Option option) {
    String usage = "--" + option.getLongOpt() + (option.hasArg() ? " " + option.getArgName() : "");
    return String.format(Locale.ROOT, "  %-18s %s\n", usage, option.getDescription());
  }
}
