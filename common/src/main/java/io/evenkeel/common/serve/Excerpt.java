package io.evenkeel.common.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.export.SendReport;
import io.evenkeel.common.export.SourceFile;
import io.evenkeel.common.lease.RangeBatch;
import io.evenkeel.common.wire.ByteSink;
import io.evenkeel.common.wire.Refusal;
import java.io.IOException;
import java.util.List;

/**
 * The parts of one version of a file that make up an answer.
 *
 * @param trailer ASCII to follow the last part
 */
public record Excerpt(
    @JsonProperty("file") SourceFile file,
    @JsonProperty("parts") List<Part> parts,
    @JsonProperty("trailer") String trailer) {
  /**
   * One range, cut at the file's blocks.
   *
   * @param heading ASCII to go before it
   */
  public record Part(
      @JsonProperty("heading") String heading,
      @JsonProperty("blocks") List<RangeBatch.Block> blocks) {}

  /** Supplies a file's bytes. */
  public interface Source {
    /**
     * Writes the blocks in order.
     *
     * @throws Refusal if they cannot be had, before any byte of another version is written
     */
    void send(SourceFile file, List<RangeBatch.Block> blocks, ByteSink sink) throws IOException;
  }

  public Excerpt {
    parts = List.copyOf(parts);
  }

  /** A worker's fault, in words for a stock client. */
  public static Refusal refusal(SendReport.Fault fault) {
    return fault.kind() == SendReport.Kind.CHANGED
        ? new Refusal(Refusal.Kind.CHANGED, "The file has changed. Download it afresh.")
        : new Refusal(Refusal.Kind.BROKEN, "The file cannot be read: " + fault.reason() + ".");
  }

  public List<RangeBatch.Block> blocks() {
    return parts.stream().flatMap(part -> part.blocks().stream()).toList();
  }

  public long length() {
    return blocks().stream().mapToLong(block -> block.range().length()).sum()
        + parts.stream().mapToLong(part -> part.heading().length()).sum()
        + trailer.length();
  }

  public void writeTo(ByteSink sink, Source source) throws IOException {
    for (Part part : parts) {
      sink.write(UTF_8.encode(part.heading()));
      source.send(file, part.blocks(), sink);
    }
    sink.write(UTF_8.encode(trailer));
  }
}
