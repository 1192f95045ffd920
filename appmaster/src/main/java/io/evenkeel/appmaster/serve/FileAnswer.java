package io.evenkeel.appmaster.serve;

import io.evenkeel.common.export.Entry;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.serve.Excerpt;
import io.evenkeel.common.wire.HttpDates;
import io.evenkeel.common.wire.WebRequest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What RFC 9110 has a server say to a GET or a HEAD of a file.
 *
 * @param excerpt null if no bytes of the file follow the headers
 */
record FileAnswer(int status, Map<String, String> headers, @Nullable Excerpt excerpt) {
  private static final String BINARY = "application/octet-stream";
  private static final Pattern PLAIN_NAME = Pattern.compile("[ -~&&[^\"\\\\]]+");

  static FileAnswer to(WebRequest request, Entry entry) {
    String tag = '"' + HexFormat.of().toHexDigits(Grant.Pin.of(entry.file()).digest()) + '"';
    // No time may lie in the future.
    long modified =
        Math.min(ServedTree.modified(entry).getEpochSecond(), Instant.now().getEpochSecond());
    Map<String, String> headers = new LinkedHashMap<>();
    headers.put("ETag", tag);
    headers.put("Last-Modified", HttpDates.format(modified));
    headers.put("Accept-Ranges", "bytes");
    if (!meetsPreconditions(request, tag, modified)) {
      return new FileAnswer(412, headers, null);
    }
    headers.put("Content-Length", Long.toString(entry.length()));
    if (isKnown(request, tag, modified)) {
      return new FileAnswer(304, headers, null);
    }
    headers.put("Content-Type", BINARY);
    headers.put("Content-Disposition", attachment(entry.name()));
    if (request.method().equals("HEAD")) {
      return new FileAnswer(200, headers, null);
    }
    // An open file grows without a new time, so its time names no version.
    boolean sameVersion =
        request
            .header("if-range")
            .map(
                known ->
                    known.equals(tag)
                        || (!entry.file().open()
                            && HttpDates.parse(known).equals(Optional.of(modified))))
            .orElse(true);
    return request
        .header("range")
        .filter(range -> sameVersion)
        .flatMap(range -> ByteRanges.parse(range, entry.length()))
        .map(ranges -> partial(headers, entry, ranges))
        .orElseGet(() -> new FileAnswer(200, headers, Excerpts.from(entry, 0)));
  }

  /** RFC 6266. A page among the files must not run in a browser, where it could read the link. */
  static String attachment(String name) {
    String plain = PLAIN_NAME.matcher(name).matches() ? "; filename=\"" + name + '"' : "";
    return "attachment" + plain + "; filename*=UTF-8''" + ServedPath.encode(name);
  }

  private static FileAnswer partial(Map<String, String> headers, Entry entry, List<Range> ranges) {
    if (ranges.isEmpty()) {
      return new FileAnswer(416, Map.of("Content-Range", "bytes */" + entry.length()), null);
    }
    Excerpt excerpt;
    if (ranges.size() == 1) {
      headers.put("Content-Range", ByteRanges.contentRange(ranges.get(0), entry.length()));
      excerpt = new Excerpt(entry.file(), List.of(Excerpts.part("", entry, ranges.get(0))), "");
    } else {
      String boundary = UUID.randomUUID().toString();
      headers.put("Content-Type", "multipart/byteranges; boundary=" + boundary);
      excerpt = multipart(entry, ranges, "\r\n--" + boundary);
    }
    headers.put("Content-Length", Long.toString(excerpt.length()));
    return new FileAnswer(206, headers, excerpt);
  }

  private static Excerpt multipart(Entry entry, List<Range> ranges, String delimiter) {
    List<Excerpt.Part> parts = new ArrayList<>();
    for (Range range : ranges) {
      String heading =
          "%s\r\nContent-Type: %s\r\nContent-Range: %s\r\n\r\n"
              .formatted(delimiter, BINARY, ByteRanges.contentRange(range, entry.length()));
      parts.add(Excerpts.part(heading, entry, range));
    }
    return new Excerpt(entry.file(), parts, delimiter + "--\r\n");
  }

  private static boolean meetsPreconditions(WebRequest request, String tag, long modified) {
    return request
        .header("if-match")
        .map(tags -> names(tags, Set.of("*", tag)))
        .or(() -> date(request, "if-unmodified-since").map(since -> modified <= since))
        .orElse(true);
  }

  private static boolean isKnown(WebRequest request, String tag, long modified) {
    return request
        .header("if-none-match")
        .map(tags -> names(tags, Set.of("*", tag, "W/" + tag)))
        .or(() -> date(request, "if-modified-since").map(since -> modified <= since))
        .orElse(false);
  }

  private static boolean names(String list, Set<String> tags) {
    return Arrays.stream(list.split(",")).map(String::strip).anyMatch(tags::contains);
  }

  private static Optional<Long> date(WebRequest request, String header) {
    return request.header(header).flatMap(HttpDates::parse);
  }
}
