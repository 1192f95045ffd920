package io.evenkeel.formats.array;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.IdColumnSpec;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One file's array, and the array of its rows' ids if the user has named one. */
public record ArrayFile(
    @JsonProperty("segment") FileSegment segment,
    @JsonProperty("layout") ArrayLayout layout,
    @JsonProperty("ids") @Nullable IdArray ids) {
  public ArrayFile {
    long held = segment.bytes() - layout.dataOffset();
    if (segment.bytes() >= 0 && held < layout.dataBytes()) {
      throw cutOff(segment, layout, held);
    }
    if (ids != null && ids.count() != layout.shape().rows()) {
      throw new BadInputException(
          "%s has %s, but %s has %s. Name an array with an id for each row."
              .formatted(
                  ids.segment().name(),
                  Quantities.count(ids.count(), "id"),
                  segment.name(),
                  Quantities.count(layout.shape().rows(), "row")));
    }
  }

  /** Opens some rows, perhaps none, of an array that is stored by rows. */
  public ArrayCursor open(FileSystems fileSystems, long fromRow, long toRow) {
    return new ArrayCursor(
        fileSystems,
        segment,
        layout.dataOffset() + fromRow * layout.rowBytes(),
        layout.dataOffset() + toRow * layout.rowBytes(),
        layout.byteOrder());
  }

  public long rows() {
    return layout.shape().rows();
  }

  public ArrayFile copiedTo(Map<PinnedFile, PinnedFile> copies) {
    return new ArrayFile(
        segment.copiedTo(copies), layout, ids == null ? null : ids.copiedTo(copies));
  }

  @Nullable IdColumnSpec idColumn() {
    return ids == null ? null : ids.column();
  }

  /** Whether it is worth reading in ranges of rows. */
  boolean isDivisible() {
    return segment.allowsRanges()
        && layout.dataBytes() >= FileSegment.MIN_DIVISIBLE_BYTES
        && (ids == null || ids.segment().encoding() == FileSegment.Encoding.PLAIN);
  }

  /** The same bytes as the transpose, which is stored by rows if this is stored by columns. */
  ArrayFile transposed() {
    return new ArrayFile(
        segment,
        new ArrayLayout(
            layout.type(),
            layout.bigEndian(),
            !layout.fortranOrder(),
            layout.shape().transposed(),
            layout.dataOffset(),
            false),
        null);
  }

  private static BadInputException cutOff(FileSegment segment, ArrayLayout layout, long held) {
    return new BadInputException(
        "%s is cut off: %s in %s needs %s of data, but it holds %s. Copy or save it again."
            .formatted(
                segment.name(),
                layout.shape(),
                layout.type(),
                Quantities.count(layout.dataBytes(), "byte"),
                Quantities.number(held)));
  }
}
