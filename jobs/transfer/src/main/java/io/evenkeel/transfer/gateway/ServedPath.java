package io.evenkeel.transfer.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.files.FileSystems;
import io.evenkeel.transfer.download.DownloadException;
import io.evenkeel.transfer.http.FileResponses;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An absolute path as a list of names, none of which is empty, . or .. or holds a slash. */
record ServedPath(List<String> names) {

  ServedPath {
    names = List.copyOf(names);
    if (!names.stream().allMatch(FileSystems::isPlainName)) {
      throw new IllegalArgumentException("Not the names of a path: " + names);
    }
  }

  static ServedPath of(URI uri) {
    return new ServedPath(
        Arrays.stream(uri.getPath().split("/")).filter(name -> !name.isEmpty()).toList());
  }

  static ServedPath checked(List<String> names) throws DownloadException {
    if (!names.stream().allMatch(FileSystems::isPlainName)) {
      throw malformed();
    }
    return new ServedPath(names);
  }

  /** Reads the segments of a URL's path. Each is decoded once, and a plus is a plus. */
  static ServedPath decode(List<String> segments) throws DownloadException {
    List<String> names = new ArrayList<>();
    for (String segment : segments) {
      names.add(decode(segment));
    }
    return checked(names);
  }

  /** With a slash before each name, and so empty for the root. */
  String encoded() {
    return names.stream()
        .map(name -> "/" + FileResponses.percentEncode(name))
        .collect(Collectors.joining());
  }

  int depth() {
    return names.size();
  }

  String name() {
    return names.isEmpty() ? "" : names.get(depth() - 1);
  }

  ServedPath child(String name) {
    return new ServedPath(Stream.concat(names.stream(), Stream.of(name)).toList());
  }

  /** Its ancestor of this depth, or itself if it is no deeper. */
  ServedPath upTo(int depth) {
    return new ServedPath(names.subList(0, Math.min(depth, depth())));
  }

  boolean isWithin(ServedPath ancestor) {
    return upTo(ancestor.depth()).equals(ancestor);
  }

  @Override
  public String toString() {
    return "/" + String.join("/", names);
  }

  private static String decode(String segment) throws DownloadException {
    byte[] raw = segment.getBytes(UTF_8);
    ByteBuffer bytes = ByteBuffer.allocate(raw.length);
    int at = 0;
    try {
      while (at < raw.length) {
        boolean escape = raw[at] == '%';
        bytes.put(
            escape ? (byte) HexFormat.fromHexDigits(new String(raw, at + 1, 2, UTF_8)) : raw[at]);
        at += escape ? 3 : 1;
      }
      return UTF_8.newDecoder().decode(bytes.flip()).toString();
    } catch (CharacterCodingException | IllegalArgumentException | IndexOutOfBoundsException e) {
      throw malformed();
    }
  }

  private static DownloadException malformed() {
    return new DownloadException(
        DownloadException.Kind.MALFORMED,
        "The path must be UTF-8, with % written as %25, and with no name that is empty, . or ..");
  }
}
