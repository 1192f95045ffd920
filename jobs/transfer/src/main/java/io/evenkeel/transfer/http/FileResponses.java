package io.evenkeel.transfer.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.evenkeel.common.job.Range;
import io.evenkeel.transfer.download.ResponseBody;
import io.evenkeel.transfer.source.SourceEntry;
import java.net.URLEncoder;
import java.time.DateTimeException;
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
import org.eclipse.jetty.http.DateGenerator;
import org.eclipse.jetty.http.HttpDateTime;

/** Builds the response to a GET or HEAD of a file, with the conditions and ranges of RFC 9110. */
public final class FileResponses {
  private static final String BINARY = "application/octet-stream";
  private static final Pattern PLAIN_NAME = Pattern.compile("[ -~&&[^\"\\\\]]+");

  private FileResponses() {}

  public static HttpResponse to(HttpRequest request, SourceEntry entry) {
    String tag = '"' + HexFormat.of().toHexDigits(entry.file().versionDigest()) + '"';
    // No time may lie in the future.
    long modified = Math.min(entry.modified().getEpochSecond(), Instant.now().getEpochSecond());
    Map<String, String> headers = new LinkedHashMap<>();
    headers.put("ETag", tag);
    headers.put("Last-Modified", DateGenerator.formatDate(Instant.ofEpochSecond(modified)));
    headers.put("Accept-Ranges", "bytes");
    if (!meetsPreconditions(request, tag, modified)) {
      return HttpResponse.of(412, headers, "");
    }
    headers.put("Content-Length", Long.toString(entry.length()));
    if (isNotModified(request, tag, modified)) {
      return HttpResponse.of(304, headers, "");
    }
    headers.put("Content-Type", BINARY);
    headers.put("Content-Disposition", attachment(entry.name()));
    if (request.method().equals("HEAD")) {
      return HttpResponse.of(200, headers, "");
    }
    // An open file grows without a new time, so its time names no version.
    boolean sameVersion =
        request.header("if-range").map(tag::equals).orElse(true)
            || (!entry.file().open() && date(request, "if-range").equals(Optional.of(modified)));
    return request
        .header("range")
        .filter(range -> sameVersion)
        .flatMap(range -> RangeHeader.parse(range, entry.length()))
        .map(ranges -> partial(headers, entry, ranges))
        .orElseGet(
            () -> new HttpResponse(200, headers, "", ResponseBody.of(entry, 0, entry.length())));
  }

  /** RFC 6266. A page among the files must not run in a browser, where it could read the link. */
  public static String attachment(String name) {
    String plain = PLAIN_NAME.matcher(name).matches() ? "; filename=\"" + name + '"' : "";
    return "attachment" + plain + "; filename*=UTF-8''" + percentEncode(name);
  }

  /** Escapes all that a URL, a shell, XML or curl's patterns could take for more than text. */
  public static String percentEncode(String name) {
    return URLEncoder.encode(name, UTF_8)
        .replace("+", "%20")
        .replace("*", "%2A")
        .replace("%7E", "~");
  }

  private static HttpResponse partial(
      Map<String, String> headers, SourceEntry entry, List<Range> ranges) {
    if (ranges.isEmpty()) {
      return HttpResponse.of(416, Map.of("Content-Range", "bytes */" + entry.length()), "");
    }
    ResponseBody body;
    if (ranges.size() == 1) {
      headers.put("Content-Range", RangeHeader.contentRange(ranges.get(0), entry.length()));
      body = ResponseBody.of(entry, ranges.get(0).from(), ranges.get(0).to());
    } else {
      String boundary = UUID.randomUUID().toString();
      headers.put("Content-Type", "multipart/byteranges; boundary=" + boundary);
      body = multipart(entry, ranges, "\r\n--" + boundary);
    }
    headers.put("Content-Length", Long.toString(body.length()));
    return new HttpResponse(206, headers, "", body);
  }

  private static ResponseBody multipart(SourceEntry entry, List<Range> ranges, String delimiter) {
    List<ResponseBody.BodyPart> parts = new ArrayList<>();
    for (Range range : ranges) {
      String heading =
          "%s\r\nContent-Type: %s\r\nContent-Range: %s\r\n\r\n"
              .formatted(delimiter, BINARY, RangeHeader.contentRange(range, entry.length()));
      parts.add(new ResponseBody.BodyPart(heading, entry.blocksIn(range)));
    }
    return new ResponseBody(entry.file(), parts, delimiter + "--\r\n");
  }

  private static boolean meetsPreconditions(HttpRequest request, String tag, long modified) {
    return request
        .header("if-match")
        .map(tags -> names(tags, Set.of("*", tag)))
        .or(() -> date(request, "if-unmodified-since").map(since -> modified <= since))
        .orElse(true);
  }

  private static boolean isNotModified(HttpRequest request, String tag, long modified) {
    return request
        .header("if-none-match")
        .map(tags -> names(tags, Set.of("*", tag, "W/" + tag)))
        .or(() -> date(request, "if-modified-since").map(since -> modified <= since))
        .orElse(false);
  }

  private static boolean names(String list, Set<String> tags) {
    return Arrays.stream(list.split(",")).map(String::strip).anyMatch(tags::contains);
  }

  /** Seconds since 1970, from any of the three forms of a date. */
  private static Optional<Long> date(HttpRequest request, String header) {
    try {
      return request.header(header).map(text -> HttpDateTime.parse(text).toEpochSecond());
    } catch (IllegalArgumentException | DateTimeException e) {
      return Optional.empty();
    }
  }
}
