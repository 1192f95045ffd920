package io.evenkeel.formats.npz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.evenkeel.common.BadInputException;
import io.evenkeel.common.files.FileSystems;
import io.evenkeel.formats.array.ArrayCursor;
import io.evenkeel.formats.array.ArrayFile;
import io.evenkeel.formats.array.FileSegment;
import io.evenkeel.formats.array.IdArray;
import io.evenkeel.formats.array.NamedArrays;
import io.evenkeel.formats.io.PinnedFile;
import io.evenkeel.formats.matrix.Shape;
import io.evenkeel.formats.matrix.StoredType;
import io.evenkeel.formats.npy.NpyFormat;
import io.evenkeel.formats.npy.NpyHeader;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The arrays in one {@code .npz} file. */
final class NpzArchive implements NamedArrays {
  private static final String SUFFIX = ".npy";
  private static final Pattern TEXT = Pattern.compile("([<>=|]?)([SU])(\\d{1,8})");
  private static final String TO_CSR = "Save it again after tocsr().";

  private final FileSystems fileSystems;
  private final ZipDirectory zip;

  NpzArchive(FileSystems fileSystems, PinnedFile file) throws IOException {
    this.fileSystems = fileSystems;
    this.zip = new ZipDirectory(fileSystems, file);
    if (!zip.members().isEmpty() && arrays().isEmpty()) {
      throw new BadInputException(
          name()
              + " is a zip archive with no NumPy array in it, such as an .xlsx or a PyTorch file."
              + " Unpack it, or save the matrix as .csv, .npy or .safetensors.");
    }
  }

  @Override
  public String name() {
    return zip.name();
  }

  @Override
  public List<String> arrays() {
    return zip.members().stream()
        .filter(member -> member.endsWith(SUFFIX))
        .map(member -> member.substring(0, member.length() - SUFFIX.length()))
        .toList();
  }

  @Override
  public ArrayFile matrix(String array) throws IOException {
    return NpyFormat.array(fileSystems, member(array));
  }

  @Override
  public IdArray ids(String array) throws IOException {
    FileSegment member = member(array);
    NpyHeader header = header(member);
    if (header.descr().endsWith("O")) {
      throw new BadInputException(
          member.name()
              + " holds Python objects. Convert the ids with astype(str) and save them again.");
    }
    Matcher text = TEXT.matcher(header.descr());
    if (!text.matches() || header.shape().axes() != 1) {
      return IdArray.of(array, member, header.layout());
    }
    boolean wide = text.group(2).equals("U");
    return new IdArray(
        array,
        member,
        header.dataOffset(),
        header.shape().rows(),
        wide ? IdArray.Encoding.UTF_32 : IdArray.Encoding.BYTES,
        Integer.parseInt(text.group(3)) * (wide ? Integer.BYTES : 1),
        text.group(1).equals(">"));
  }

  /** Whether SciPy wrote it. */
  boolean isSparse() {
    List<String> arrays = arrays();
    return arrays.containsAll(List.of("format", "shape", "data"))
        && Stream.of("indptr", "row", "offsets", "coords").anyMatch(arrays::contains);
  }

  /** SciPy's matrix, as the part of an input that begins at this row. */
  ScipySplit sparse(long firstRow) throws IOException {
    if (!isSparse()) {
      throw unlikeOtherParts();
    }
    Shape shape = sparseShape();
    ScipySplit.Layout layout = sparseLayout();
    FileSegment member = member("data");
    NpyHeader data = header(member);
    List<Long> lengths = data.shape().lengths();
    if (lengths.size() != layout.dataAxes()) {
      throw member.damaged("it has " + lengths.size() + " axes");
    }
    if (data.fortranOrder() && lengths.size() > 1) {
      throw new BadInputException(member.name() + " is in Fortran order. " + TO_CSR);
    }
    ArrayFile values = new ArrayFile(member, data.flattened().layout(), null);
    Shape block =
        switch (layout) {
          case BSR -> Shape.of(lengths.get(1), lengths.get(2));
          case DIA -> Shape.of(1, lengths.get(1));
          case CSR, CSC, COO -> Shape.of(1, 1);
        };
    return new ScipySplit(
        layout, shape, block, firstRow, matrix(layout.outer()), matrix(layout.inner()), values);
  }

  BadInputException unlikeOtherParts() {
    return new BadInputException(
        name()
            + " is not like the first part: one is sparse and the other dense. Give a glob of one"
            + " kind.");
  }

  private Shape sparseShape() throws IOException {
    ArrayFile shape = matrix("shape");
    if (!shape.layout().shape().equals(Shape.of(2))) {
      throw new BadInputException(
          name() + " holds a sparse array that is no matrix. Reshape it to two dimensions.");
    }
    try (ArrayCursor in = shape.open(fileSystems, 0, 2)) {
      StoredType type = shape.layout().type();
      Shape lengths = Shape.of((long) in.next(type), (long) in.next(type));
      in.verify();
      return lengths;
    }
  }

  /** The name is in bytes, or from older releases in UTF-32. */
  private ScipySplit.Layout sparseLayout() throws IOException {
    FileSegment member = member("format");
    byte[] bytes = member.readStart(fileSystems, NpyHeader.MAX_BYTES);
    int offset = NpyHeader.parse(member.name(), bytes).dataOffset();
    String name = new String(bytes, offset, bytes.length - offset, ISO_8859_1).replace("\0", "");
    return Stream.of(ScipySplit.Layout.values())
        .filter(layout -> layout.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    name() + " has a sparse layout that is not known. " + TO_CSR));
  }

  private FileSegment member(String array) throws IOException {
    return zip.open(array + SUFFIX);
  }

  private NpyHeader header(FileSegment member) throws IOException {
    return NpyHeader.parse(member.name(), member.readStart(fileSystems, NpyHeader.MAX_BYTES));
  }
}
