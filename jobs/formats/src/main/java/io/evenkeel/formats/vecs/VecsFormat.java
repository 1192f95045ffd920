package io.evenkeel.formats.vecs;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.Quantities;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.array.ArrayFile;
import io.evenkeel.formats.array.ArrayLayout;
import io.evenkeel.formats.array.ArraySource;
import io.evenkeel.formats.array.FileSegment;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.StoredType;
import io.evenkeel.formats.spi.FileFormat;
import io.evenkeel.formats.spi.FileFormats;
import io.evenkeel.formats.spi.Input;
import io.evenkeel.formats.spi.Source;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Vectors that each follow their length. Nothing but a file's name tells the type. */
public final class VecsFormat implements FileFormat {
  private static final Map<String, StoredType> TYPES =
      Map.of(".fvecs", StoredType.FLOAT32, ".ivecs", StoredType.INT32, ".bvecs", StoredType.UINT8);

  @Override
  public List<String> extensions() {
    return List.of(".fvecs", ".ivecs", ".bvecs");
  }

  @Override
  public Map<String, Class<?>> descriptors() {
    return ArraySource.DESCRIPTORS;
  }

  @Override
  public Optional<Source> probe(Input input) throws IOException {
    return extensions().stream().anyMatch(input::hasExtension)
        ? Optional.of(ArraySource.of(input, file -> vectors(input.fileSystems(), file)))
        : Optional.empty();
  }

  private static ArrayFile vectors(FileSystems fileSystems, PinnedFile file) throws IOException {
    FileSegment whole = FileSegment.uncompressed(file);
    StoredType type = TYPES.get(FileFormats.extensionOf(whole.name()));
    if (type == null) {
      throw new BadInputException(
          whole.name() + " is not named as the first part is. Give a glob of the vectors' files.");
    }
    byte[] first = Arrays.copyOf(whole.readStart(fileSystems, Integer.BYTES), Integer.BYTES);
    long width = ByteBuffer.wrap(first).order(ByteOrder.LITTLE_ENDIAN).getInt();
    long rowBytes = Integer.BYTES + width * type.bytes();
    if (file.length() > 0 && (width < 1 || file.length() % rowBytes != 0)) {
      throw new BadInputException(
          "%s is cut off, or its vectors differ in length: the first has %s, and %s are no whole number of those. Copy it again, or save vectors of one length."
              .formatted(
                  whole.name(),
                  Quantities.count(width, "value"),
                  Quantities.count(file.length(), "byte")));
    }
    Shape shape = Shape.of(file.length() / rowBytes, width);
    return new ArrayFile(whole, new ArrayLayout(type, false, false, shape, 0, true), null);
  }
}
