package io.evenkeel.client.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** The files that were recorded from release 0.1.0, with their placeholders filled in. */
final class Fixtures {
  /** A line that begins with {@code $}, and the lines under it. */
  record Section(String heading, List<String> lines) {}

  private static final Path DIRECTORY =
      Path.of(URI.create(requireNonNull(Fixtures.class.getResource("/release-0.1.0")).toString()));

  private final Map<String, String> placeholders = new HashMap<>();

  Fixtures(Path root) {
    define("ROOT", root);
  }

  void define(String placeholder, Object value) {
    placeholders.put("@" + placeholder + "@", value.toString());
  }

  String text(String name) throws IOException {
    String text = new String(bytes(DIRECTORY.resolve(name)), UTF_8);
    for (Map.Entry<String, String> placeholder : placeholders.entrySet()) {
      text = text.replace(placeholder.getKey(), placeholder.getValue());
    }
    return text;
  }

  JsonNode json(String name) throws IOException {
    return new ObjectMapper().readTree(text(name));
  }

  List<Section> sections(String name) throws IOException {
    List<Section> sections = new ArrayList<>();
    for (String line : text(name).lines().toList()) {
      if (line.startsWith("$ ")) {
        sections.add(new Section(line.substring(2), new ArrayList<>()));
      } else if (!line.isEmpty()) {
        sections.get(sections.size() - 1).lines().add(line);
      }
    }
    assertThat(sections).isNotEmpty();
    return sections;
  }

  /** Copies a directory's content. A gzipped file is unpacked, and every other is text. */
  void copy(String name, Path target) throws IOException {
    Path source = DIRECTORY.resolve(name);
    try (Stream<Path> files = Files.walk(source)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = target.resolve(source.relativize(file).toString().replaceFirst("\\.gz$", ""));
        Files.createDirectories(copy.getParent());
        Files.write(copy, isGzipped(file) ? bytes(file) : text(file.toString()).getBytes(UTF_8));
      }
    }
  }

  private static byte[] bytes(Path file) throws IOException {
    try (InputStream stored = Files.newInputStream(file);
        InputStream in = isGzipped(file) ? new GZIPInputStream(stored) : stored) {
      return in.readAllBytes();
    }
  }

  private static boolean isGzipped(Path file) {
    return file.toString().endsWith(".gz");
  }
}
