package io.evenkeel.formats.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.ByteStream;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.common.files.PartFiles;
import io.evenkeel.common.files.PinnedFile;
import io.evenkeel.formats.matrix.ArrayHeader;
import io.evenkeel.formats.matrix.StoredType;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.ZipException;

/** Opens users' matrices. A file is known by its contents. */
public final class Sources {
  /** A smaller part is not worth dividing, and so not worth opening until it is parsed. */
  private static final long DIVISIBLE_BYTES = 8 << 20;

  /** What people mistake for a table, by how it begins. */
  private static final Map<String, String> FOREIGN =
      Map.of(
          "PK\3\4", "a zip archive, such as an .npz or .xlsx file",
          "PAR1", "a Parquet file",
          "SEQ\6", "a SequenceFile",
          "Obj\1", "an Avro file",
          "\u0089HDF", "an HDF5 file",
          "MATLAB 5", "a MATLAB file",
          "BZh9", "compressed with bzip2",
          "(\u00b5/\u00fd", "compressed with Zstandard",
          "\u00fd7zXZ", "compressed with xz");

  private static final String REMEDY =
      " Save the matrix as .npy, .mtx, .csv or .tsv, with gzip or no compression.";

  private final FileSystems fileSystems;
  private final TableOptions options;
  private final Notices notices;

  public Sources(FileSystems fileSystems, TableOptions options, Notices notices) {
    this.fileSystems = fileSystems;
    this.options = options;
    this.notices = notices;
  }

  /**
   * Pins a file or a directory of parts, and reads its start.
   *
   * @throws BadInputException if that shows a fault
   */
  public Source open(URI path) throws IOException {
    String name = FileSystems.display(path);
    List<PinnedFile> parts = PartFiles.pin(fileSystems, path);
    PinnedFile first =
        parts.stream().filter(part -> part.length() > 0).findFirst().orElse(parts.get(0));
    String firstName = FileSystems.display(first.path());
    String start = new String(start(fileSystems, first, 16), ISO_8859_1);
    if (start.startsWith(ArrayHeader.MAGIC) || isNamed(firstName, Notation.NPY)) {
      if (parts.size() > 1) {
        throw new BadInputException(
            name + " is a directory of .npy files, but only text can be in parts. Name one file.");
      }
      return npy(fileSystems, firstName, first);
    }
    for (Map.Entry<String, String> kind : FOREIGN.entrySet()) {
      if (start.startsWith(kind.getKey())) {
        throw new BadInputException(firstName + " is " + kind.getValue() + "." + REMEDY);
      }
    }
    List<TextFile> files = new ArrayList<>();
    for (PinnedFile part : parts) {
      boolean divisible =
          (parts.size() == 1 || part.length() >= DIVISIBLE_BYTES) && isPlain(fileSystems, part);
      files.add(new TextFile(part, FileSystems.display(part.path()), divisible, 0));
    }
    try (Preview preview = new Preview(fileSystems, files)) {
      return text(name, preview);
    }
  }

  /** Opens a file that is known to be NumPy's. */
  public static NpySource npy(FileSystems fileSystems, URI path) throws IOException {
    return npy(fileSystems, FileSystems.display(path), PinnedFile.pin(fileSystems, path));
  }

  private Source text(String name, Preview preview) throws IOException {
    Preview.Line first =
        preview
            .next()
            .orElseThrow(() -> new BadInputException(name + " is empty. Save the matrix again."));
    if (MarketHeader.isBanner(first)) {
      return MarketHeader.source(name, first, preview);
    }
    if (first.text().chars().anyMatch(c -> c < '\t')) {
      throw new BadInputException(
          preview.nameOf(first) + " is neither text nor a NumPy file." + REMEDY);
    }
    if (isNamed(name, Notation.MARKET)) {
      throw preview.fault(
          first,
          0,
          "a Matrix Market file must begin with a banner, such as '%%MatrixMarket matrix coordinate"
              + " real general'. Add it.");
    }
    return new TableSniffer(name, first, preview, options, notices).source();
  }

  private static NpySource npy(FileSystems fileSystems, String name, PinnedFile file)
      throws IOException {
    byte[] start = start(fileSystems, file, ArrayHeader.MOST_BYTES);
    ArrayHeader header = ArrayHeader.parse(name, start);
    boolean gzipped = !isPlain(fileSystems, file);
    if (!gzipped) {
      header.checkLength(name, file.length());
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

  private static byte[] start(FileSystems fileSystems, PinnedFile file, int bytes)
      throws IOException {
    try (ByteStream stored = new ByteStream(fileSystems, file, 0);
        InputStream in = Coding.inflated(stored)) {
      return in.readNBytes(bytes);
    } catch (EOFException | ZipException e) {
      throw new BadInputException(FileSystems.display(file.path()) + ": " + Coding.damage(e), e);
    }
  }

  private static boolean isPlain(FileSystems fileSystems, PinnedFile file) throws IOException {
    try (ByteStream stored = new ByteStream(fileSystems, file, 0)) {
      return Coding.isPlain(stored);
    }
  }

  private static boolean isNamed(String name, Notation notation) {
    return Notation.ofName(name).equals(Optional.of(notation));
  }
}
