package io.evenkeel.formats.array;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.evenkeel.common.BadInputException;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.ElementType;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.StoredArray;
import io.evenkeel.formats.spi.FileGroups;
import io.evenkeel.formats.spi.Input;
import io.evenkeel.formats.spi.InputSplit;
import io.evenkeel.formats.spi.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Arrays of the same width, one below another. A single plain one is read where it lies. */
public record ArraySource(
    @JsonProperty("name") String name, @JsonProperty("parts") List<ArrayFile> parts)
    implements Source {
  /** For {@link FileFormat#descriptors}. */
  public static final Map<String, Class<?>> DESCRIPTORS =
      Map.of("array", ArraySource.class, "arrayRows", ArraySplit.class);

  /** Finds the array in one file. */
  public interface Finder {
    ArrayFile find(PinnedFile file) throws IOException;
  }

  public ArraySource {
    parts = List.copyOf(parts);
  }

  /** One array, in an uncompressed file. */
  public static ArraySource of(PinnedFile file, ArrayLayout layout) {
    FileSegment whole = FileSegment.plain(file);
    return new ArraySource(whole.name(), List.of(new ArrayFile(whole, layout, null)));
  }

  /**
   * The arrays in all the files of an input.
   *
   * @throws BadInputException if their widths differ
   */
  public static ArraySource of(Input input, Finder finder) throws IOException {
    List<ArrayFile> parts = new ArrayList<>();
    for (PinnedFile file : input.parts()) {
      parts.add(finder.find(file));
    }
    // An empty part often has the shape (0,), whatever the others' is.
    List<ArrayFile> filled = parts.stream().filter(part -> part.rows() > 0).toList();
    ArraySource source = new ArraySource(input.name(), filled.isEmpty() ? parts : filled);
    ArrayFile first = source.parts.get(0);
    for (ArrayFile part : filled) {
      checkWidth(first.segment(), first.layout().shape(), part.segment(), part.layout().shape());
      if (!Objects.equals(part.idColumn(), first.idColumn())) {
        throw new BadInputException(
            "%s and %s do not have the same kind of ids. Save every part with the same arrays."
                .formatted(first.segment().name(), part.segment().name()));
      }
    }
    source.shape().checkSize(input.name(), source.naturalType());
    return source;
  }

  /** Refuses a part that cannot stand below the first. */
  public static void checkWidth(FileSegment first, Shape ofFirst, FileSegment part, Shape ofPart) {
    if (ofFirst.axes() != ofPart.axes() || ofFirst.columns() != ofPart.columns()) {
      throw new BadInputException(
          "%s is %s, but %s is %s. Parts must have the same columns: give a glob of those that do."
              .formatted(part.name(), ofPart, first.name(), ofFirst));
    }
  }

  @Override
  public Shape shape() {
    Shape first = parts.get(0).layout().shape();
    long rows = parts.stream().mapToLong(ArrayFile::rows).sum();
    return first.axes() == 1 ? Shape.of(rows) : Shape.of(rows, first.columns());
  }

  @Override
  public boolean rowsAreKnown() {
    return true;
  }

  @Override
  public ElementType naturalType() {
    return parts.stream().allMatch(part -> part.layout().type().computedAs() == ElementType.FLOAT32)
        ? ElementType.FLOAT32
        : ElementType.FLOAT64;
  }

  @Override
  public List<PinnedFile> pinned() {
    return parts.stream().map(part -> part.segment().file()).toList();
  }

  @Override
  public Source copiedTo(Map<PinnedFile, PinnedFile> copies) {
    return new ArraySource(name, parts.stream().map(part -> part.copiedTo(copies)).toList());
  }

  @Override
  public Optional<StoredArray> directView() {
    ArrayFile part = parts.get(0);
    return isOneArray() && part.segment().allowsRanges() && !part.layout().lengthPrefixed()
        ? Optional.of(part.layout().array(part.segment().file(), part.segment().offset()))
        : Optional.empty();
  }

  @Override
  public Contents contents() {
    return staysByColumns()
        ? new Contents(false, StoredArray.Order.COLUMNS, 0, null, null, List.of())
        : Contents.dense(parts.get(0).idColumn(), List.of());
  }

  @Override
  public List<InputSplit> splits(int workers) {
    if (staysByColumns()) {
      return List.of(new ArraySplit(List.of(parts.get(0).transposed())));
    }
    return FileGroups.byBytes(
            parts, part -> part.layout().dataBytes(), ArrayFile::isDivisible, workers)
        .stream()
        .<InputSplit>map(ArraySplit::new)
        .toList();
  }

  private boolean isOneArray() {
    return parts.size() == 1 && parts.get(0).ids() == null;
  }

  /** Gathering rows from a compressed stream would take a pass for each block of them. */
  private boolean staysByColumns() {
    return isOneArray() && parts.get(0).layout().isByColumns();
  }
}
