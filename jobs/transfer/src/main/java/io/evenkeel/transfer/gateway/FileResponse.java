package io.evenkeel.transfer.gateway;

import io.evenkeel.common.job.Range;
import io.evenkeel.transfer.download.ResponseBody;
import io.evenkeel.transfer.http.HttpDates;
import io.evenkeel.transfer.http.WebRequest;
import io.evenkeel.transfer.source.Entry;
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
 * @param body null if no bytes of the file follow the headers
 */
record FileResponse(int status, Map<String, String> headers, @Nullable ResponseBody body) {
  private static final String BINARY = "application/octet-stream";
  private static final Pattern PLAIN_NAME = Pattern.compile("[ -~&&[^\"\\\\]]+");

  static FileResponse to(WebRequest request, Entry entry) {
    String tag = '"' + HexFormat.of().toHexDigits(LinkClaims.Pin.of(entry.file()).digest()) + '"';
    // No time may lie in the future.
    long modified =
        Math.min(ServedTree.modified(entry).getEpochSecond(), Instant.now().getEpochSecond());
    Map<String, String> headers = new LinkedHashMap<>();
    headers.put("ETag", tag);
    headers.put("Last-Modified", HttpDates.format(modified));
    headers.put("Accept-Ranges", "bytes");
    if (!meetsPreconditions(request, tag, modified)) {
      return new FileResponse(412, headers, null);
    }
    headers.put("Content-Length", Long.toString(entry.length()));
    if (isKnown(request, tag, modified)) {
      return new FileResponse(304, headers, null);
    }
    headers.put("Content-Type", BINARY);
    headers.put("Content-Disposition", attachment(entry.name()));
    if (request.method().equals("HEAD")) {
      return new FileResponse(200, headers, null);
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
        .flatMap(range -> RangeHeader.parse(range, entry.length()))
        .map(ranges -> partial(headers, entry, ranges))
        .orElseGet(() -> new FileResponse(200, headers, ResponseBody.from(entry, 0)));
  }

  /** RFC 6266. A page among the files must not run in a browser, where it could read the link. */
  static String attachment(String name) {
    String plain = PLAIN_NAME.matcher(name).matches() ? "; filename=\"" + name + '"' : "";
    return "attachment" + plain + "; filename*=UTF-8''" + ServedPath.encode(name);
  }

  private static FileResponse partial(
      Map<String, String> headers, Entry entry, List<Range> ranges) {
    if (ranges.isEmpty()) {
      return new FileResponse(416, Map.of("Content-Range", "bytes */" + entry.length()), null);
    }
    ResponseBody body;
    if (ranges.size() == 1) {
      headers.put("Content-Range", RangeHeader.contentRange(ranges.get(0), entry.length()));
      body =
          new ResponseBody(entry.file(), List.of(ResponseBody.part("", entry, ranges.get(0))), "");
    } else {
      String boundary = UUID.randomUUID().toString();
      headers.put("Content-Type", "multipart/byteranges; boundary=" + boundary);
      body = multipart(entry, ranges, "\r\n--" + boundary);
    }
    headers.put("Content-Length", Long.toString(body.length()));
    return new FileResponse(206, headers, body);
  }

  private static ResponseBody multipart(Entry entry, List<Range> ranges, String delimiter) {
    List<ResponseBody.Part> parts = new ArrayList<>();
    for (Range range : ranges) {
      String heading =
          "%s\r\nContent-Type: %s\r\nContent-Range: %s\r\n\r\n"
              .formatted(delimiter, BINARY, RangeHeader.contentRange(range, entry.length()));
      parts.add(ResponseBody.part(heading, entry, range));
    }
    return new ResponseBody(entry.file(), parts, delimiter + "--\r\n");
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
