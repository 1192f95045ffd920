package io.evenkeel.formats.matrix;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.formats.commit.PartFile;
import io.evenkeel.formats.io.PartedFile;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A list of ids, which name the rows or the columns of a matrix. {@link IdReader} reads it.
 *
 * @param file each id as a 16-bit little-endian length and its bytes
 * @param marks places in the file at which reading can begin, in order
 * @param listed the ids themselves, if they are a table's column names and have no file. A list
 *     with neither holds the numbers from 0
 * @param longest the bytes in the longest
 * @param integers for strings, whether all are whole numbers, which makes their order numeric
 */
public record RowIds(
    @JsonProperty("column") IdColumnSpec column,
    @JsonProperty("count") long count,
    @JsonProperty("file") @Nullable PartedFile file,
    @JsonProperty("marks") List<Mark> marks,
    @JsonProperty("listed") List<String> listed,
    @JsonProperty("longest") int longest,
    @JsonProperty("integers") boolean integers) {

  /** The id with this index begins at this byte. */
  public record Mark(@JsonProperty("index") long index, @JsonProperty("offset") long offset) {}

  /** What names rows that have no ids. It also stands in an estimate for ids yet to be read. */
  public static RowIds numbers(IdColumnSpec column, long count) {
    return new RowIds(column, count, null, List.of(), List.of(), Long.BYTES, true);
  }

  public static RowIds numbers(long count) {
    return numbers(new IdColumnSpec("", IdType.INT64), count);
  }

  public static RowIds of(List<String> names) {
    int longest = names.stream().mapToInt(name -> name.getBytes(UTF_8).length).max().orElse(0);
    return new RowIds(
        IdColumnSpec.ofText(""), names.size(), null, List.of(), names, longest, false);
  }

  /** The list that several {@link IdWriter}s wrote between them. */
  public static RowIds join(IdColumnSpec column, URI directory, List<IdWriter.WrittenIds> parts) {
    List<PartFile> pieces = new ArrayList<>();
    List<Mark> marks = new ArrayList<>();
    long count = 0;
    long bytes = 0;
    for (IdWriter.WrittenIds part : parts) {
      pieces.add(new PartFile(part.name(), part.bytes()));
      for (Mark mark : part.marks()) {
        marks.add(new Mark(count + mark.index(), bytes + mark.offset()));
      }
      count += part.count();
      bytes += part.bytes();
    }
    return new RowIds(
        column,
        count,
        new PartedFile(directory, pieces),
        marks,
        List.of(),
        parts.stream().mapToInt(IdWriter.WrittenIds::longest).max().orElse(0),
        parts.stream().allMatch(IdWriter.WrittenIds::integers));
  }

  /** The length of its file. */
  public long bytes() {
    return file == null ? 0 : file.length();
  }

  public IdType type() {
    return column.type();
  }
}
