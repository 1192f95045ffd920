package io.evenkeel.transfer.download;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.job.Range;
import io.evenkeel.common.lease.RangeBatch;
import io.evenkeel.common.rpc.ByteSink;
import io.evenkeel.transfer.source.SourceEntry;
import io.evenkeel.transfer.source.SourceFile;
import java.io.IOException;
import java.util.List;

/**
 * The parts of one version of a file that make up a response.
 *
 * @param trailer ASCII to follow the last part
 */
public record ResponseBody(
    @JsonProperty("file") SourceFile file,
    @JsonProperty("parts") List<BodyPart> parts,
    @JsonProperty("trailer") String trailer) {

  /**
   * One range, cut at the file's blocks.
   *
   * @param heading ASCII to go before it
   */
  public record BodyPart(
      @JsonProperty("heading") String heading,
      @JsonProperty("blocks") List<RangeBatch.BlockRange> blocks) {}

  /** Sends a file's bytes. */
  public interface BlockSender {
    /**
     * Writes the blocks in order.
     *
     * @throws DownloadException if they cannot be had, before any byte of another version is
     *     written
     */
    void send(SourceFile file, List<RangeBatch.BlockRange> blocks, ByteSink sink)
        throws IOException;
  }

  public ResponseBody {
    parts = List.copyOf(parts);
  }

  /** One range, which may be empty. */
  public static ResponseBody of(SourceEntry entry, long from, long to) {
    List<BodyPart> parts =
        from < to ? List.of(new BodyPart("", entry.blocksIn(new Range(from, to)))) : List.of();
    return new ResponseBody(entry.file(), parts, "");
  }

  public List<RangeBatch.BlockRange> blocks() {
    return parts.stream().flatMap(part -> part.blocks().stream()).toList();
  }

  public long length() {
    return blocks().stream().mapToLong(block -> block.range().length()).sum()
        + parts.stream().mapToLong(part -> part.heading().length()).sum()
        + trailer.length();
  }

  public void writeTo(ByteSink sink, BlockSender sender) throws IOException {
    for (BodyPart part : parts) {
      sink.write(UTF_8.encode(part.heading()));
      sender.send(file, part.blocks(), sink);
    }
    sink.write(UTF_8.encode(trailer));
  }
}
