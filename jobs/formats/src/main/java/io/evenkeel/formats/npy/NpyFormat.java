package io.evenkeel.formats.npy;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.io.Compression;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.StoredType;
import io.evenkeel.formats.spi.Encoder;
import io.evenkeel.formats.spi.FileFormat;
import io.evenkeel.formats.spi.Input;
import io.evenkeel.formats.spi.OutputFormat;
import io.evenkeel.formats.spi.RawEncoder;
import io.evenkeel.formats.spi.Source;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** NumPy's {@code .npy}: one array of any real type, which is read through a direct view. */
public final class NpyFormat implements FileFormat {
  private static final String EXTENSION = ".npy";

  /** Whether an output is an uncompressed {@code .npy}, which the kernels write themselves. */
  public static boolean isPlain(OutputFormat format) {
    return format.extension().equals(EXTENSION) && !format.gzipped();
  }

  @Override
  public List<String> extensions() {
    return List.of(EXTENSION);
  }

  @Override
  public Map<String, Class<?>> descriptors() {
    return Map.of("npy", NpySource.class);
  }

  @Override
  public Optional<Source> probe(Input input) throws IOException {
    PinnedFile first = input.firstPart();
    if (!input.startsWith(NpyHeader.MAGIC)
        && !Input.hasExtension(FileSystems.display(first.path()), EXTENSION)) {
      return Optional.empty();
    }
    if (input.parts().size() > 1) {
      throw new BadInputException(
          input.name()
              + " is a directory of .npy files, but only text can be in parts. Name one file.");
    }
    return Optional.of(open(input.fileSystems(), first));
  }

  @Override
  public Optional<Encoder> encoder(String extension) {
    return Optional.of(new RawEncoder(schema -> NpyHeader.encode(schema.type(), schema.shape())));
  }

  /** Opens a file that is known to be in this format. */
  public static NpySource open(FileSystems fileSystems, URI path) throws IOException {
    return open(fileSystems, PinnedFile.pin(fileSystems, path));
  }

  private static NpySource open(FileSystems fileSystems, PinnedFile file) throws IOException {
    String name = FileSystems.display(file.path());
    byte[] start = Compression.readStart(fileSystems, file, NpyHeader.MAX_BYTES);
    NpyHeader header = NpyHeader.parse(name, start);
    boolean gzipped = !Compression.isPlain(fileSystems, file);
    if (!gzipped) {
      header.array(file).checkLength(name, header.shape(), file.length());
    }
    int sampled = (int) Math.min(start.length - header.dataOffset(), header.dataBytes());
    ByteBuffer entries =
        ByteBuffer.wrap(start).slice(header.dataOffset(), sampled).order(header.byteOrder());
    if (header.type() == StoredType.FLOAT128 && !StoredType.areExtended(entries)) {
      throw new BadInputException(
          name
              + " holds float128, but not as x86-64 stores it, or beyond the range of float64."
              + " Convert it with astype('float64') and save it again.");
    }
    return new NpySource(name, file, header, gzipped);
  }
}
