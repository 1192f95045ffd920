package io.evenkeel.formats.spi;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.json.KindResolver;
import java.io.IOException;
import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The registry of the {@link FileFormat}s on the classpath. */
public final class FileFormats {
  private static final List<FileFormat> FORMATS =
      ServiceLoader.load(FileFormat.class, FileFormat.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .sorted(Comparator.comparing(FileFormat::detection))
          .toList();

  private FileFormats() {}

  /**
   * Pins a file or a directory of parts, and finds its format from its contents.
   *
   * @throws BadInputException if its start shows a fault
   */
  public static Source open(
      FileSystems fileSystems, URI path, TableOptions options, Notices notices) throws IOException {
    Input input = new Input(fileSystems, path, options, notices);
    for (FileFormat format : FORMATS) {
      Optional<Source> source = format.probe(input);
      if (source.isPresent()) {
        return source.get();
      }
    }
    throw unreadable(input.name(), "in no known format");
  }

  /** Refuses a file for being {@code what}, and names the formats that can be read. */
  public static BadInputException unreadable(String name, String what) {
    return new BadInputException(
        "%s is %s. Save the matrix as %s. Text may be compressed with gzip, or by Hadoop if it keeps the codec's extension."
            .formatted(name, what, readableExtensions()));
  }

  /** For messages and help, as in ".npy, .mtx or .csv". */
  public static String readableExtensions() {
    return inWords(extensions());
  }

  /** Likewise, those that are written by an encoder that passes this test. */
  public static String writableExtensions(Predicate<Encoder> test) {
    return inWords(extensions().filter(extension -> encoder(extension).filter(test).isPresent()));
  }

  static Optional<Encoder> encoder(String extension) {
    return FORMATS.stream()
        .filter(format -> format.extensions().contains(extension))
        .findFirst()
        .flatMap(format -> format.encoder(extension));
  }

  /** A file's extension in lower case, before any {@code .gz}. */
  public static String extensionOf(String name) {
    String plain = name.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    return plain.substring(Math.max(0, plain.lastIndexOf('.')));
  }

  private static Stream<String> extensions() {
    return FORMATS.stream().flatMap(format -> format.extensions().stream());
  }

  private static String inWords(Stream<String> extensions) {
    return extensions.collect(Collectors.joining(", ")).replaceFirst(", (?=[^,]*$)", " or ");
  }

  /** Names descriptors in JSON. Formats may share one, but two cannot have the same kind. */
  public static final class Kinds extends KindResolver {
    Kinds() {
      super(
          FORMATS.stream()
              .flatMap(format -> format.descriptors().entrySet().stream())
              .distinct()
              .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }
  }
}
