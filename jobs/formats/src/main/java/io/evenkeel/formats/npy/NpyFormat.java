package io.evenkeel.formats.npy;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.array.ArrayFile;
import io.evenkeel.formats.array.ArrayLayout;
import io.evenkeel.formats.array.ArraySource;
import io.evenkeel.formats.array.FileSegment;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.StoredType;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.FileFormat;
import io.evenkeel.formats.spi.Input;
import io.evenkeel.formats.spi.RawEncoder;
import io.evenkeel.formats.spi.Source;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** NumPy's {@code .npy}: one array of any real type. */
public final class NpyFormat implements FileFormat {
  private static final String EXTENSION = ".npy";

  @Override
  public List<String> extensions() {
    return List.of(EXTENSION);
  }

  @Override
  public Map<String, Class<?>> descriptors() {
    return ArraySource.DESCRIPTORS;
  }

  @Override
  public Optional<Source> probe(Input input) throws IOException {
    if (!input.startsWith(NpyHeader.MAGIC) && !input.hasExtension(EXTENSION)) {
      return Optional.empty();
    }
    FileSystems fileSystems = input.fileSystems();
    return Optional.of(
        ArraySource.of(input, file -> array(fileSystems, FileSegment.of(fileSystems, file))));
  }

  @Override
  public Optional<Encoder> encoder(String extension) {
    return Optional.of(new RawEncoder(schema -> NpyHeader.encode(schema.type(), schema.shape())));
  }

  /** Opens a file that is known to be in this format. */
  public static ArraySource open(FileSystems fileSystems, URI path) throws IOException {
    ArrayFile part =
        array(fileSystems, FileSegment.of(fileSystems, PinnedFile.pin(fileSystems, path)));
    return new ArraySource(part.segment().name(), List.of(part));
  }

  /** The matrix or vector in a file, or in a member of an archive. */
  public static ArrayFile array(FileSystems fileSystems, FileSegment segment) throws IOException {
    byte[] start = segment.readStart(fileSystems, NpyHeader.MAX_BYTES);
    ArrayLayout layout = NpyHeader.parse(segment.name(), start).layout();
    ArrayFile part = new ArrayFile(segment, layout, null);
    int offset = (int) layout.dataOffset();
    int sampled = (int) Math.min(start.length - offset, layout.dataBytes());
    ByteBuffer entries = ByteBuffer.wrap(start).slice(offset, sampled).order(layout.byteOrder());
    if (layout.type() == StoredType.FLOAT128 && !StoredType.areExtended(entries)) {
      throw new BadInputException(
          segment.name()
              + " holds float128, but not as x86-64 stores it, or beyond the range of float64."
              + " Convert it with astype('float64') and save it again.");
    }
    return part;
  }
}
