package io.evenkeel.transfer.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.json.Json;
import io.evenkeel.transfer.http.FileResponses;
import io.evenkeel.transfer.source.SourceEntry;
import java.io.IOException;
import java.net.URI;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;

/** A directory as a page or as JSON, written as it is read so that its size does not matter. */
final class DirectoryListing {
  private static final String PAGE_HEAD =
      """
      <!DOCTYPE html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <link rel="icon" href="data:,">
      <title>%1$s</title>
      <style>
      :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
      body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
      h1 { font-size: 1.3rem; overflow-wrap: anywhere }
      table { width: 100%%; border-collapse: collapse; font-variant-numeric: tabular-nums }
      th, td { padding: .3rem .6rem; border-bottom: 1px solid #8884; text-align: right; white-space: nowrap }
      tr > :first-child { width: 100%%; text-align: left; white-space: pre-wrap; overflow-wrap: anywhere }
      </style>
      <h1>%1$s</h1>
      <p>This link works until %2$s UTC.</p>
      <table>
      <tr><th>Name<th>Size<th>Modified (UTC)</tr>
      """;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm", Locale.ROOT).withZone(ZoneOffset.UTC);

  private record JsonEntry(
      @JsonProperty("name") String name,
      @JsonProperty("type") String type,
      @JsonProperty("bytes") long bytes,
      @JsonProperty("modified") String modified,
      @JsonProperty("url") String url) {}

  private final ServedDirectory served;
  private final LinkUrls urls;

  DirectoryListing(ServedDirectory served, LinkUrls urls) {
    this.served = served;
    this.urls = urls;
  }

  /** Its links are relative and beneath the directory, as recursive clients need. */
  void page(LinkClaims claims, ServedPath directory, Appendable out) throws IOException {

    out.append(
        PAGE_HEAD.formatted(
            XmlEscaper.escape(directory.toString()), TIME.format(claims.expires())));
    if (!directory.equals(claims.root())) {
      out.append("<tr><td><a href=\"../\">../</a><td><td></tr>\n");
    }
    served.list(directory, entry -> out.append(row(entry)));
    out.append("</table>\n");
  }

  /** Each file's link is pinned to the version that is listed. */
  void json(LinkClaims claims, ServedPath directory, URI master, Appendable out)
      throws IOException {

    out.append("{\"path\":" + text(directory.toString()) + ",\"entries\":[");
    AtomicBoolean begun = new AtomicBoolean();
    served.list(
        directory,
        entry -> {
          ServedPath path = directory.child(entry.name());
          JsonEntry item =
              new JsonEntry(
                  entry.name(),
                  entry.kind().word(),
                  entry.length(),
                  entry.modified().toString(),
                  urls.http(master, claims, path, entry));
          out.append((begun.getAndSet(true) ? ",\n" : "\n") + text(item));
        });
    out.append("\n]}\n");
  }

  private static String row(SourceEntry entry) {
    String slash = entry.directory() ? "/" : "";
    return "<tr><td><a href=\"./%s\">%s</a><td>%s<td>%s</tr>\n"
        .formatted(
            FileResponses.percentEncode(entry.name()) + slash,
            XmlEscaper.escape(entry.name()) + slash,
            entry.directory() ? "" : Quantities.bytes(entry.length()),
            TIME.format(entry.modified()));
  }

  private static String text(Object value) {
    return new String(Json.write(value), UTF_8);
  }
}
